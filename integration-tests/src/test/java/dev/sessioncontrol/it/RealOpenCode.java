package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A real OpenCode in a throw-away home, which makes its own sessions on the mock model. */
public final class RealOpenCode implements HarnessFixture {
  static final String VERSION = "1.19.5";

  public final Lab lab;
  public final Path program = Lab.installed("opencode-" + VERSION + "/node_modules/.bin/opencode");
  final MockModel model = new MockModel();
  private OpenCodeClient server;

  public RealOpenCode(Path folder) throws IOException {
    lab = new Lab(folder);
    lab.putFirstOnPath(program.getParent());
    for (String feature :
        List.of(
            "AUTOUPDATE",
            "MODELS_FETCH",
            "SHARE",
            "LSP_DOWNLOAD",
            "DEFAULT_PLUGINS",
            "CLAUDE_CODE")) {
      lab.environment.put("OPENCODE_DISABLE_" + feature, "1");
    }
    lab.environment.put("npm_config_registry", model.url() + "/npm/");
    lab.environment.put(
        "OPENCODE_CONFIG_CONTENT",
        """
        {"model": "mock/echo", "small_model": "mock/echo", "enabled_providers": ["mock"], "share": "disabled",
         "provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "models": {"echo": {}},
                               "options": {"baseURL": "%s/v1", "apiKey": "made-up"}}}}\
        """
            .formatted(model.url()));
  }

  /** Returns the user's own server, which runs in the project's folder. */
  public OpenCodeClient server() throws Exception {
    if (server == null) {
      server = new OpenCodeClient(lab, program, Map.of());
    }
    return server;
  }

  public LocalSessionControl.Builder through(OpenCodeClient given) {
    return lab.control()
        .endpoint(HarnessId.OPENCODE, given.url)
        .credentials(HarnessId.OPENCODE, Credentials.basic("opencode", OpenCodeClient.PASSWORD));
  }

  /** Starts a turn that does not end by itself, and waits until the model is streaming. */
  void startEndlessTurn(SessionRef session, Path folder) throws Exception {
    int started = model.slowStreamsStarted.get();
    server().prompt(session, folder, "prompt_async", "SLOW");
    Lab.await("the model to stream", () -> model.slowStreamsStarted.get() > started);
  }

  /** Returns OpenCode's own listing of every project, by id. */
  Map<String, JsonNode> ownListing() throws Exception {
    Map<String, JsonNode> sessions = new HashMap<>();
    server()
        .send("GET", "/api/session?limit=1000", lab.project, null)
        .path("data")
        .forEach(session -> sessions.put(session.path("id").asText(), session));
    return sessions;
  }

  public Path database() {
    return lab.home.resolve(".local/share/opencode/opencode.db");
  }

  @Override
  public SessionControl open() {
    return lab.control().build();
  }

  @Override
  public SessionRef create(String title) throws Exception {
    SessionRef session = server().create(lab.project, Map.of("title", title));
    server().prompt(session, lab.project, "message", "hello");
    // The server goes on writing its summary of the turn for a moment.
    Lab.await(
        "the session to settle",
        () ->
            !Lab.sql(
                    database(),
                    "SELECT 1 FROM message WHERE session_id = ? AND data LIKE '%\"diffs\"%'",
                    session.id())
                .isEmpty());
    return session;
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.OPENCODE, "ses_000000000000unknownunknown");
  }

  @Override
  public Stored stored(SessionRef ref) throws Exception {
    JsonNode session = ownListing().get(ref.id());
    return session == null
        ? Stored.ABSENT
        : session.at("/time/archived").asLong() == 0 ? Stored.ACTIVE : Stored.ARCHIVED;
  }

  @Override
  public String fingerprint(SessionRef ref) throws SQLException {
    return Lab.sql(
            database(),
            "SELECT title, time_archived, (SELECT count(*) FROM message WHERE session_id = s.id)"
                + " FROM session s WHERE id = ?",
            ref.id())
        .toString();
  }

  @Override
  public void breakStore() throws IOException {
    stopServer();
    Lab.corrupt(database());
  }

  /** Kills the user's server, as a crash would. */
  public void stopServer() {
    if (server != null) {
      server.close();
      server = null;
    }
  }

  @Override
  public void close() {
    stopServer();
    model.close();
  }
}
