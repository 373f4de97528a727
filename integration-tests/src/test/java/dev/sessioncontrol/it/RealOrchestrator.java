package dev.sessioncontrol.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.orchestrator.OrchestratorAdapter;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The real orchestrator package in a throw-away home: its daemon, lock, socket, reducer and command
 * line. Only the SDK through which it loads and saves is a stand-in.
 */
final class RealOrchestrator implements SafetyFixture {
  static final String VERSION = "0.1.2";

  private static final String INSTALLED = "orchestrator-" + VERSION;
  private static final String BINDING = "$.metadata.supercode.binding";

  final Lab lab;
  final Path root;

  private final Path node = Lab.installed(INSTALLED + "/node/bin/node");
  private final Path copy;
  private final Map<SessionRef, String> surfaces = new HashMap<>();
  private Process daemon;

  RealOrchestrator(Path folder) throws IOException {
    lab = new Lab(folder);
    // Not below the lab's home, since a socket's path must be short.
    root = Files.createDirectory(folder.resolve("o"));
    copy = folder.resolve("package");
    copyPackageWithStandIn();
    lab.putFirstOnPath(node.getParent());
    lab.environment.put("NODE_NO_WARNINGS", "1");
    lab.environment.put("SUPERCODE_ORCHESTRATOR_HOME", root.toString());
    lab.environment.put("SUPERCODE_ORCHESTRATOR_ENTRY", entry());
    surfaces.put(unknown(), surfaceOf("nobody"));
  }

  /** Starts a conversation as a chat message does. A daemon would not see it, so none may run. */
  SessionRow message(String profile, String surface, String workerSession) throws Exception {
    assertThat(daemon).as("the daemon").isNull();
    Files.createDirectories(folderOf(profile));
    lab.run(
            node,
            copy.resolve("message.mjs").toString(),
            root.toString(),
            profile,
            surface,
            workerSession)
        .succeeded();
    try (SessionControl control = open()) {
      return control.stream(
              SessionQuery.builder().harnesses(HarnessId.ORCHESTRATOR).profile(profile).build())
          .filter(row -> row.surface().equals(Optional.of(surface)))
          .findFirst()
          .orElseThrow();
    }
  }

  void startDaemon() throws Exception {
    Path log = Files.createTempFile(lab.home, "daemon", null);
    daemon =
        lab.process(List.of(node.toString(), entry(), "--root", root.toString()))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Lab.await(
        "the daemon to be ready",
        () -> !daemon.isAlive() || Files.readString(log).contains("\"event\":\"ready\""));
    assertThat(daemon.isAlive()).as(Files.readString(log)).isTrue();
  }

  /** Kills the daemon as a crash would, which leaves its lock and its socket's file. */
  void killDaemon() {
    if (daemon != null) {
      Lab.stop(daemon);
      daemon = null;
    }
  }

  void signalDaemon(String signal) throws Exception {
    lab.run(Path.of("/bin/sh"), "-c", "kill -" + signal + " " + daemon.pid()).succeeded();
  }

  /** Returns "live", or why the latest binding of a surface ended, straight from the store. */
  String state(String profile, String surface) throws SQLException {
    JsonNode binding = binding(profile, surface);
    return binding.path("ended_at").isNull() ? "live" : binding.path("end_reason").asText();
  }

  @Override
  public HarnessAdapter adapter() {
    return new OrchestratorAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return lab.control().adapters(adapter).build();
  }

  @Override
  public SessionRef create(String title) throws Exception {
    killDaemon();
    SessionRef ref = message("default", surfaceOf(title), "worker").ref();
    surfaces.put(ref, surfaceOf(title));
    startDaemon();
    return ref;
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.ORCHESTRATOR, "0123456789abcdef", "default");
  }

  @Override
  public String surface(SessionRef ref) {
    return surfaces.get(ref);
  }

  @Override
  public Stored stored(SessionRef ref) throws SQLException {
    return state("default", surface(ref)).equals("live") ? Stored.ACTIVE : Stored.ARCHIVED;
  }

  @Override
  public String fingerprint(SessionRef ref) throws SQLException {
    // Some time after its start, the daemon notes in each binding's residue that its worker is
    // gone.
    return ((ObjectNode) binding("default", surface(ref))).without("residue").toString();
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws Exception {
    killDaemon();
    message("default", surface(ref), "worker");
    startDaemon();
  }

  /** The daemon keeps running turns in memory alone. */
  @Override
  public void startUsing(SessionRef ref) {}

  @Override
  public boolean moveStoreAside() throws IOException {
    killDaemon();
    Files.move(root, root.resolveSibling("aside"));
    return true;
  }

  @Override
  public boolean upgradeStore() throws SQLException {
    Lab.sql(root.resolve("state.db"), "CREATE TABLE gateway_routing_v2 (scope TEXT)");
    return true;
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("SUPERCODE_ORCHESTRATOR_HOME", root.toString()));
  }

  @Override
  public void breakStore() throws IOException {
    Lab.corrupt(root.resolve("state.db"));
  }

  @Override
  public void close() {
    killDaemon();
  }

  private JsonNode binding(String profile, String surface) throws SQLException {
    List<JsonNode> bindings =
        Lab.sql(
                folderOf(profile).resolve("state.db"),
                "SELECT json_extract(entry_json, ?) FROM gateway_routing",
                BINDING)
            .stream()
            .map(Lab::parse)
            .filter(binding -> surfaceIn(binding.path("key")).equals(surface))
            .toList();
    assertThat(bindings).hasSize(1);
    return bindings.get(0);
  }

  private static String surfaceIn(JsonNode key) {
    return Stream.of("platform", "kind", "chat_id", "thread_id", "participant_id")
        .map(part -> key.path(part).asText(""))
        .collect(joining("|"));
  }

  private static String surfaceOf(String title) {
    return "loopback|thread|" + title + "|t1|u1";
  }

  private Path folderOf(String profile) {
    return profile.equals("default") ? root : root.resolve("profiles").resolve(profile);
  }

  private String entry() {
    return copy.resolve("bin/orchestrator.mjs").toString();
  }

  /** Node looks for the SDK beside the package, and the installed one is to stay as it came. */
  private void copyPackageWithStandIn() throws IOException {
    Path installed = Lab.installed(INSTALLED + "/package");
    try (Stream<Path> files = Files.walk(installed)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(installed.relativize(file)));
      }
    }
    Path sdk =
        Files.createDirectories(copy.resolve("node_modules/@volter-ai-dev/supercode-harness-sdk"));
    Files.writeString(sdk.resolve("package.json"), "{\"exports\": \"./sdk.mjs\"}");
    copyResource("sdk.mjs", sdk);
    copyResource("message.mjs", copy);
  }

  private static void copyResource(String name, Path folder) throws IOException {
    try (InputStream resource =
        RealOrchestrator.class.getResourceAsStream("/orchestrator/" + name)) {
      Files.copy(resource, folder.resolve(name));
    }
  }
}
