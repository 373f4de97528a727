package dev.sessioncontrol.opencode.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.http.HttpCall;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.List;

/** Reads all of a session through a given server. */
record ServerExport(AdapterClient server, Routes routes, String id, LastTurn lastTurn)
    implements Export {
  private static final int WINDOW = 20;

  @Override
  public JsonNode info(Deadline deadline) {
    return routes.info(server, id, deadline).orElseThrow(BackupParts::goneMeanwhile);
  }

  /**
   * No route adds up the messages, so this sees a turn begin and end, and no edit of an old one.
   */
  @Override
  public String stamp(Deadline deadline) {
    return lastTurn.mark() + " " + lastTurn.isOpen();
  }

  @Override
  public List<String> extras(Deadline deadline) {
    return routes.extras(server, id, deadline);
  }

  @Override
  public void writeMessages(Engine engine, OutputStream out, Deadline deadline) throws IOException {
    if (engine == Engine.CLASSIC) {
      copyClassic(out, deadline);
    } else {
      JsonArrays.write(visitor -> forEachOfApi(visitor, deadline), out);
    }
  }

  /** The first engine gives all its messages in one answer, which is passed on as it arrives. */
  private void copyClassic(OutputStream out, Deadline deadline) {
    server.read(
        HttpCall.of("GET", "session", id, "message")
            .withParser(
                answer -> {
                  int first = answer.read();
                  if (first != '[') {
                    return MissingNode.getInstance();
                  }
                  out.write(first);
                  answer.transferTo(out);
                  return Json.object();
                }),
        deadline);
  }

  private void forEachOfApi(JsonArrays.Visitor visitor, Deadline deadline) throws IOException {
    HttpCall messages =
        HttpCall.of("GET", "api", "session", id, "message")
            .withQuery("limit", WINDOW)
            .withParser(answer -> Json.parse(new InputStreamReader(answer, UTF_8), key -> true));
    HttpCall call = messages.withQuery("order", "asc");
    while (true) {
      JsonNode reply = server.read(call, deadline);
      List<JsonNode> window = server.elements(reply.path("data")).toList();
      for (JsonNode message : window) {
        visitor.accept(message);
      }
      String next = Json.text(reply.at("/cursor/next"));
      if (window.isEmpty() || next == null) {
        return;
      }
      call = messages.withQuery("cursor", next);
    }
  }
}
