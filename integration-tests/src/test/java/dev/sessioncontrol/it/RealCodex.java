package dev.sessioncontrol.it;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real Codex in a throw-away home, which makes its own threads on the mock model. */
public final class RealCodex implements HarnessFixture {
  public static final String CURRENT = "0.177.3";

  public final Lab lab;
  public final Path home;
  public final Path program;
  private final MockModel model = new MockModel();

  public RealCodex(Path folder, String version) throws IOException {
    lab = new Lab(folder);
    program = program(version);
    lab.putFirstOnPath(program.getParent());
    home = Files.createDirectories(lab.home.resolve(".codex"));
    String provider =
        "name = \"mock\"\nbase_url = \""
            + model.url()
            + "/v1\"\nwire_api = \"responses\"\nrequest_max_retries = 0\nstream_max_retries = 0\n";
    Files.writeString(
        home.resolve("config.toml"),
        """
        model = "mock-model"
        model_provider = "mock"
        check_for_update_on_startup = false
        [analytics]
        enabled = false
        [feedback]
        enabled = false
        [features]
        plugins = false
        apps = false
        shell_snapshot = false
        daemon_auto_start = false
        """
            + "[model_providers.mock]\n"
            + provider
            + "[model_providers.other]\n"
            + provider);
  }

  public static Path program(String version) {
    return Lab.installed("codex-" + version + "/node_modules/.bin/codex");
  }

  static SessionRef ref(String id) {
    return SessionRef.of(HarnessId.CODEX, id);
  }

  public CodexClient client() throws IOException {
    return new CodexClient(lab, program);
  }

  /** Returns a parent and the child that it spawned. */
  List<SessionRef> createWithChild() throws IOException {
    try (CodexClient client = client()) {
      String parent = client.start(lab.project, "SPAWN");
      return List.of(ref(parent), ref(client.awaitChildOf(parent)));
    }
  }

  SessionRef fork(SessionRef source) throws IOException {
    try (CodexClient client = client()) {
      return ref(
          client.call("thread/fork", Map.of("threadId", source.id())).at("/thread/id").asText());
    }
  }

  /** Returns Codex's own listing of one side of the archive: each thread's id and name. */
  Map<SessionRef, String> ownListing(boolean archived) throws IOException {
    try (CodexClient client = client()) {
      Map<SessionRef, String> names = new HashMap<>();
      List<String> sources =
          List.of(
              "cli", "vscode", "exec", "appServer", "subAgent", "subAgentThreadSpawn", "unknown");
      client
          .call(
              "thread/list",
              Map.of(
                  "archived",
                  archived,
                  "limit",
                  100,
                  "modelProviders",
                  List.of(),
                  "sourceKinds",
                  sources))
          .path("data")
          .forEach(
              thread -> names.put(ref(thread.path("id").asText()), thread.path("name").asText("")));
      return names;
    }
  }

  public List<Path> rollouts(SessionRef ref) throws IOException {
    try (Stream<Path> files =
        Files.find(
            home,
            5,
            (file, attributes) ->
                file.getFileName().toString().matches("rollout-.{20}" + ref.id() + ".*"))) {
      return files.sorted().toList();
    }
  }

  public Path index() {
    return home.resolve("state_5.sqlite");
  }

  @Override
  public SessionControl open() {
    return lab.control().build();
  }

  @Override
  public SessionRef create(String title) throws IOException {
    try (CodexClient client = client()) {
      return ref(client.start(lab.project, title));
    }
  }

  @Override
  public SessionRef unknown() {
    return ref("01900000-0000-7000-8000-000000000000");
  }

  @Override
  public Stored stored(SessionRef ref) throws Exception {
    List<String> row = Lab.sql(index(), "SELECT archived FROM threads WHERE id = ?", ref.id());
    List<String> files =
        rollouts(ref).stream()
            .map(file -> file.getParent().endsWith("archived_sessions") ? "1" : "0")
            .distinct()
            .toList();
    if (!row.equals(files)) {
      return Stored.TORN;
    }
    return row.isEmpty() ? Stored.ABSENT : row.contains("1") ? Stored.ARCHIVED : Stored.ACTIVE;
  }

  @Override
  public String fingerprint(SessionRef ref) throws Exception {
    StringBuilder all =
        new StringBuilder(
            Lab.sql(index(), "SELECT * FROM threads WHERE id = ?", ref.id()).toString());
    for (Path file : rollouts(ref)) {
      all.append(file).append(Arrays.hashCode(Files.readAllBytes(file)));
    }
    return all.toString();
  }

  @Override
  public void breakStore() throws IOException {
    Lab.corrupt(index());
  }

  @Override
  public void close() {
    model.close();
  }
}
