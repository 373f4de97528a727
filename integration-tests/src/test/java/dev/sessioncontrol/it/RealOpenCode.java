package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.opencode.OpenCodeAdapter;
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A real OpenCode in a throw-away home, which makes its own sessions on the mock model. */
public class RealOpenCode implements SafetyFixture {
  static final String VERSION = "1.19.5";

  /** Has Bun compile and collect less eagerly, which pays in a process that lives for seconds. */
  private static final Map<String, String> SHORT_LIVED_RUNTIME =
      Map.of(
          "BUN_JSC_useFTLJIT", "0",
          "BUN_JSC_thresholdForOptimizeAfterWarmUp", "10000",
          "BUN_JSC_numberOfGCMarkers", "1",
          "BUN_JSC_gcMaxHeapSize", Integer.toString(256 << 20),
          "MIMALLOC_PURGE_DELAY", "-1");

  private static final Map<Path, String> STATED_VERSIONS = new ConcurrentHashMap<>();

  public final Lab lab;
  public final Path program;
  final HarnessId harness;
  final Path program2 = Lab.installed("opencode-2.2.5/node_modules/.bin/opencode");
  final MockModel model = new MockModel();
  private OpenCodeClient server;

  private final HarnessAdapter adapter;

  public RealOpenCode(Path folder) throws IOException {
    this(
        folder,
        new OpenCodeAdapter(),
        Lab.installed("opencode-" + VERSION + "/node_modules/.bin/opencode"));
  }

  /** Does the same for a program that is built from OpenCode. */
  RealOpenCode(Path folder, HarnessAdapter adapter, Path program) throws IOException {
    this.adapter = adapter;
    this.harness = adapter.id();
    this.program = program;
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
      lab.environment.put(variable("DISABLE_" + feature), "1");
    }
    if (Lab.SAVES_CPU) {
      lab.environment.putAll(SHORT_LIVED_RUNTIME);
      lab.environment.put(variable("EXPERIMENTAL_DISABLE_FILEWATCHER"), "1");
      // An empty catalog, since working through the built-in one costs each server seconds.
      lab.environment.put(
          variable("MODELS_PATH"),
          Files.writeString(lab.home.resolveSibling("models.json"), "{}").toString());
    }
    lab.environment.put("npm_config_registry", model.url() + "/npm/");
    lab.environment.put(
        variable("CONFIG_CONTENT"),
        """
        {"model": "mock/echo", "small_model": "mock/echo", "enabled_providers": ["mock"], "share": "disabled",
         "provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "models": {"echo": {}},
                               "options": {"baseURL": "%s/v1", "apiKey": "made-up"}}}}\
        """
            .formatted(model.url()));
  }

  final String variable(String ending) {
    return harness.value().toUpperCase(Locale.ROOT) + "_" + ending;
  }

  /** Has a launcher repeat what the program said of its version, which costs a second to ask. */
  final void rememberVersion() throws IOException, InterruptedException {
    if (!STATED_VERSIONS.containsKey(program)) {
      STATED_VERSIONS.put(program, lab.run(program, "--version").succeeded().out().strip());
    }
    Path folder = Files.createDirectories(lab.home.resolveSibling("launcher"));
    Path launcher =
        Files.writeString(
            folder.resolve(harness.value()),
            """
            #!/bin/sh
            [ "$1" = --version ] && echo '%s' && exit
            exec '%s' "$@"
            """
                .formatted(STATED_VERSIONS.get(program), program));
    Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwx------"));
    lab.putFirstOnPath(folder);
  }

  /** Returns the user's own server, which runs in the project's folder. */
  public OpenCodeClient server() throws Exception {
    if (server == null) {
      server = serve();
    }
    return server;
  }

  /** Starts a further server on this home, which the caller must close. */
  OpenCodeClient serve() throws Exception {
    return serve(Map.of());
  }

  final OpenCodeClient serve(Map<String, String> moreVariables) throws Exception {
    return new OpenCodeClient(this, List.of(program.toString(), "serve", "--pure"), moreVariables);
  }

  final Credentials credentials() {
    return Credentials.basic(harness.value(), OpenCodeClient.PASSWORD);
  }

  public LocalSessionControl.Builder through(OpenCodeClient given) {
    return lab.control().endpoint(harness, given.url).credentials(harness, credentials());
  }

  /** Returns runs that take the server on a port for their own. */
  OpenCodeRuns runsOn(int port) {
    Map<String, String> environment = new HashMap<>(lab.environment);
    environment.put("OPENCODE_SERVER_PASSWORD", OpenCodeClient.PASSWORD);
    return OpenCodeRuns.builder(environment).port(port).timeout(Duration.ofSeconds(90)).build();
  }

  /** Starts a turn that does not end by itself, and waits until the model is streaming. */
  void startEndlessTurn(SessionRef session, Path folder) throws Exception {
    int started = model.slowStreamsStarted.get();
    startTurn(session, folder, "SLOW");
    Lab.await("the model to stream", () -> model.slowStreamsStarted.get() > started);
  }

  /** Sends a prompt, and does not wait for the reply. */
  void startTurn(SessionRef session, Path folder, String text) throws Exception {
    server().prompt(session, folder, "prompt_async", text);
  }

  /**
   * Creates a session for the engine behind {@code /api/session}, before the server has started.
   * That engine reads only files for its settings, and with none would pick a model on the
   * internet.
   */
  SessionRef createForApi() throws Exception {
    Files.writeString(
        Files.createDirectories(lab.home.resolve(".config/" + harness)).resolve(harness + ".json"),
        lab.environment.get(variable("CONFIG_CONTENT")));
    SessionRef session = server().create(lab.project, Map.of("title", "second engine"));
    chooseMockForApi(session);
    return session;
  }

  void chooseMockForApi(SessionRef session) throws Exception {
    Map<String, String> mock = Map.of("providerID", "mock", "id", "echo");
    server()
        .send(
            "POST", "/api/session/" + session.id() + "/model", lab.project, Map.of("model", mock));
  }

  /** Sends a prompt to that engine until the model has it: it drops those that come too early. */
  void promptThroughApi(SessionRef session, String text) throws Exception {
    int asked = model.requests.size();
    Lab.await(
        "the model to be asked",
        () -> {
          boolean running = runsThroughApi(session);
          if (!running && model.requests.size() == asked) {
            server()
                .send(
                    "POST",
                    "/api/session/" + session.id() + "/prompt",
                    lab.project,
                    Map.of("prompt", Map.of("text", text)));
          }
          return model.requests.size() > asked;
        });
  }

  boolean runsThroughApi(SessionRef session) throws Exception {
    return server()
        .send("GET", "/api/session/active", lab.project, null)
        .path("data")
        .has(session.id());
  }

  final Map<String, String> variablesOfVersion2() {
    return Map.of(
        "OPENCODE_DISABLE_FREE_MODELS",
        "1",
        "OPENCODE_DISABLE_FILEWATCHER",
        "1",
        "OPENCODE_CONFIG_CONTENT",
        """
        {"model": "mock/echo", "enabled_providers": ["mock"], "update": "disable",
         "agents": {"title": {"model": "mock/echo"}},
         "providers": {"mock": {"package": "aisdk:@ai-sdk/openai-compatible", "models": {"echo": {"name": "echo"}},
                                "settings": {"baseURL": "%s/v1", "apiKey": "made-up"}}}}\
        """
            .formatted(model.url()));
  }

  /** Starts a server of OpenCode 2 on this home, and waits until it has upgraded the store. */
  OpenCodeClient serveVersion2() throws Exception {
    OpenCodeClient second =
        new OpenCodeClient(this, List.of(program2.toString(), "serve"), variablesOfVersion2());
    try {
      Lab.await(
          "the upgrade",
          () ->
              second
                  .send("GET", "/api/experimental/migration/v1", lab.project, null)
                  .toString()
                  .contains("completed"));
      return second;
    } catch (Exception | AssertionError e) {
      second.close();
      throw e;
    }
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
    return lab.home.resolve(".local/share/%s/%<s.db".formatted(harness));
  }

  @Override
  public SessionControl open() {
    return lab.control().build();
  }

  @Override
  public HarnessAdapter adapter() {
    return adapter;
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return lab.control().adapters(adapter).build();
  }

  @Override
  public SessionRef create(String title) throws Exception {
    SessionRef session = server().create(lab.project, Map.of("title", title));
    addTurn(session, "hello", "ok");
    return session;
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws Exception {
    model.chatAnswer = answer;
    server().prompt(ref, lab.project, "message", prompt);
    model.chatAnswer = "ok";
    // The server sums a turn up at its start, and again just after it has answered.
    String summaries =
        "SELECT 1 FROM event WHERE aggregate_id = ?1 AND data LIKE '%\"diffs\"%' AND data ->>"
            + " '$.info.role' = 'user' AND seq > (SELECT max(seq) FROM event WHERE aggregate_id ="
            + " ?1 AND data ->> '$.part.type' = 'step-finish')";
    Lab.await("the session to settle", () -> !Lab.sql(database(), summaries, ref.id()).isEmpty());
  }

  /** Writes what the terminal interface writes, which is too slow to start for each pin. */
  @Override
  public void pin(SessionRef ref) throws IOException {
    Files.createDirectories(pins().getParent());
    Lab.JSON.writeValue(pins().toFile(), Map.of("pinned", List.of(ref.id())));
  }

  Path pins() {
    return lab.home.resolve(".local/state/" + harness + "/session.json");
  }

  @Override
  public void startUsing(SessionRef ref) throws Exception {
    startEndlessTurn(ref, lab.project);
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(database().getParent(), lab.home.resolve("aside"));
    return true;
  }

  /** There is no version 3 yet, so this adds the table that it would have. */
  @Override
  public boolean upgradeStore() throws Exception {
    Lab.sql(database(), "CREATE TABLE session_v3 (id)");
    return true;
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(
        Map.of(variable("DB"), database().toString()),
        Map.of("XDG_DATA_HOME", lab.home.resolve(".local/share").toString()));
  }

  @Override
  public List<SessionMutation> throughOtherDoors(SessionVerb verb, SessionMutation mutation)
      throws Exception {
    return List.of(mutation.toBuilder().baseUrl(server().url).credentials(credentials()).build());
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(harness, "ses_000000000000unknownunknown");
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
