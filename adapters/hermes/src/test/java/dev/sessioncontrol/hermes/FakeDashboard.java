package dev.sessioncontrol.hermes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The routes of Hermes's dashboard that the adapter uses, for the default profile. */
final class FakeDashboard implements AutoCloseable {
  static final String TOKEN = "made-up-token";

  record Reply(int status, String body) {}

  final List<String> requests = new CopyOnWriteArrayList<>();

  /** Given a request's method, may answer in the dashboard's place. */
  volatile Function<String, Optional<Reply>> interceptor = method -> Optional.empty();

  /** Makes a change and then cuts the link. */
  volatile boolean dropsReplies;

  volatile String version = "0.19.0";

  private final FakeDatabase database;
  private final HttpServer server;

  FakeDashboard(FakeDatabase database) throws IOException {
    this.database = database;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String method = exchange.getRequestMethod();
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      requests.add((method + " " + exchange.getRequestURI() + " " + body).strip());
      Reply reply = interceptor.apply(method).orElseGet(() -> answer(exchange, Json.parse(body)));
      if (!(dropsReplies && method.equals("PATCH"))) {
        exchange
            .getResponseHeaders()
            .set("Content-Type", reply.body().startsWith("{") ? "application/json" : "text/html");
        exchange.sendResponseHeaders(reply.status(), 0);
        exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
      }
    }
  }

  private Reply answer(HttpExchange exchange, JsonNode body) {
    if (!("Bearer " + TOKEN).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      return new Reply(401, "{\"detail\":\"Unauthorized\"}");
    }
    URI url = exchange.getRequestURI();
    try {
      return route(url.getPath().split("/", -1), String.valueOf(url.getQuery()), body)
          .map(json -> new Reply(200, Json.write(json)))
          .orElse(new Reply(404, "{\"detail\":\"Session not found\"}"));
    } catch (IllegalStateException e) {
      return new Reply(500, "Internal Server Error");
    }
  }

  private Optional<ObjectNode> route(String[] path, String query, JsonNode body) {
    Matcher offset = Pattern.compile("offset=(\\d+)").matcher(query);
    int skipped = offset.find() ? Integer.parseInt(offset.group(1)) : 0;
    if (path[2].equals("status")) {
      return Optional.of(Json.object().put("version", version));
    }
    if (path[2].equals("profiles")) {
      ObjectNode profile =
          Json.object().put("name", "default").put("path", database.home().toString());
      return Optional.of(with("profiles", List.of(profile)));
    }
    if (path.length == 3) {
      return Optional.of(with("sessions", listing(skipped)));
    }
    return database
        .resolve(path[3])
        .map(
            row -> {
              String id = row.path("id").asText();
              if (body.has("archived")) {
                database.archive(id, body.path("archived").asBoolean());
                return Json.object().put("ok", true);
              }
              return path.length == 4
                  ? row
                  : with(
                          "messages",
                          database.sql(
                              "SELECT * FROM messages WHERE session_id = ? LIMIT 5 OFFSET ?",
                              id,
                              skipped))
                      .put("session_id", id);
            });
  }

  /** Gives one entry a page, as a server with a cap of its own might. */
  private List<ObjectNode> listing(int skipped) {
    if (Files.notExists(database.file())) {
      return List.of();
    }
    return database.sql(
        """
        WITH RECURSIVE chain(root, parent, id, reason, depth) AS (
          SELECT id, parent_session_id, id, end_reason, 0 FROM sessions
          WHERE parent_session_id IS NULL OR instr(model_config, '_branched_from')
          UNION ALL
          SELECT root, parent, s.id, s.end_reason, depth + 1 FROM chain, sessions s
          WHERE s.parent_session_id = chain.id AND reason = 'compression' AND s.model_config IS NULL)
        SELECT id, root AS _lineage_root_id, parent AS parent_session_id, max(depth) FROM chain
        GROUP BY root LIMIT 1 OFFSET ?
        """,
        skipped);
  }

  private static ObjectNode with(String name, List<ObjectNode> rows) {
    ObjectNode page = Json.object();
    page.putArray(name).addAll(rows);
    return page;
  }
}
