package dev.sessioncontrol.opencode.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.http.HttpCall;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Reads all of a session through a given server. */
record ServerExport(AdapterClient server, Routes routes, String id, LastTurn lastTurn)
    implements Export {
  private static final int WINDOW = 20;
  private static final int PIECE = 64 * 1024;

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
  public OptionalLong apiMessages(Deadline deadline) {
    return OptionalLong.empty();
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
  private void copyClassic(OutputStream out, Deadline deadline) throws IOException {
    HttpCall messages = HttpCall.of("GET", "session", id, "message");
    AtomicReference<@Nullable IOException> unwritten = new AtomicReference<>();
    if (!server
        .read(messages.withParser(answer -> pass(answer, out, unwritten)), deadline)
        .isArray()) {
      throw server.notOpenCode();
    }
    IOException failure = unwritten.get();
    if (failure != null) {
      throw failure;
    }
  }

  /**
   * Copies an answer, and returns an empty array if it began as one. A failure to write is set
   * aside, since the client would take it for a broken link.
   */
  private static JsonNode pass(
      InputStream answer, OutputStream out, AtomicReference<@Nullable IOException> unwritten)
      throws IOException {
    byte[] piece = answer.readNBytes(PIECE);
    if (piece.length == 0 || piece[0] != '[') {
      return Json.object();
    }
    for (; piece.length > 0; piece = answer.readNBytes(PIECE)) {
      try {
        out.write(piece);
      } catch (IOException e) {
        unwritten.set(e);
        break;
      }
    }
    return Json.object().arrayNode();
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
