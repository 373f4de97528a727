package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/**
 * A real OpenCode 2 in a throw-away home. Made on the folder of a {@link RealOpenCode}, it upgrades
 * that one's store as soon as its server is asked for. It runs only {@code serve}, so no background
 * service is started.
 */
class RealOpenCode2 extends RealOpenCode {
  static final String VERSION_2 = "2.2.5";

  RealOpenCode2(Path folder) throws IOException {
    super(folder);
    lab.putFirstOnPath(program2.getParent());
    lab.environment.putAll(variablesOfVersion2());
  }

  @Override
  OpenCodeClient serve() throws Exception {
    return serveVersion2();
  }

  /** Sends a request to a route under {@code /api/session/ID}, and returns the whole answer. */
  JsonNode send(String method, SessionRef session, String route, Object body) throws Exception {
    return server().send(method, "/api/session/" + session.id() + route, lab.project, body);
  }

  /** Creates a session that has no message yet, with fields such as its title. */
  SessionRef createEmpty(Map<String, String> fields) throws Exception {
    Map<String, Object> body = new HashMap<>(fields);
    body.put("location", Map.of("directory", lab.project.toString()));
    JsonNode created = server().send("POST", "/api/session", lab.project, body);
    return SessionRef.of(HarnessId.OPENCODE, created.at("/data/id").asText());
  }

  @Override
  void startTurn(SessionRef session, Path folder, String text) throws Exception {
    send("POST", session, "/prompt", Map.of("text", text));
  }

  /** Sends a prompt, and waits for the end of its turn. */
  void prompt(SessionRef session, String text) throws Exception {
    startTurn(session, lab.project, text);
    awaitIdle(session);
  }

  void awaitIdle(SessionRef session) throws Exception {
    server()
        .send("POST", "/api/experimental/session/" + session.id() + "/wait", lab.project, Map.of());
  }

  @Override
  public SessionRef create(String title) throws Exception {
    SessionRef session = createEmpty(Map.of("title", title));
    addTurn(session, "hello", "ok");
    return session;
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws Exception {
    model.chatAnswer = answer;
    prompt(ref, prompt);
    model.chatAnswer = "ok";
  }

  @Override
  public Stored stored(SessionRef ref) throws SQLException {
    String state =
        "SELECT (SELECT time_archived IS NOT NULL FROM session_v2 WHERE id = ?1),"
            + " EXISTS (SELECT 1 FROM session_message WHERE session_id = ?1)";
    return switch (Lab.sql(database(), state, ref.id()).get(0)) {
      case "null|0" -> Stored.ABSENT;
      case "null|1" -> Stored.TORN;
      case "1|0", "1|1" -> Stored.ARCHIVED;
      default -> Stored.ACTIVE;
    };
  }

  @Override
  public String fingerprint(SessionRef ref) throws SQLException {
    return Lab.sql(
            database(),
            "SELECT title, time_archived, time_updated, (SELECT count(*) FROM session_message WHERE"
                + " session_id = s.id) FROM session_v2 s WHERE id = ?",
            ref.id())
        .toString();
  }
}
