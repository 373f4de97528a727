package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.codex.CodexAdapter;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.condition.OS;

/** A real Codex in a throw-away home, which makes its own threads on the mock model. */
public class RealCodex implements SafetyFixture {
  public static final String CURRENT = "0.177.3";

  public final Lab lab;
  public final Path home;
  public final Path program;
  final MockModel model = new MockModel();
  private final List<CodexClient> users = new ArrayList<>();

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
    return Lab.installed(
        OS.WINDOWS.isCurrentOs()
            ? "windows-codex-" + version + "/bin/codex.exe"
            : "codex-" + version + "/node_modules/.bin/codex");
  }

  static SessionRef ref(String id) {
    return SessionRef.of(HarnessId.CODEX, id);
  }

  /** Keeps Codex's terminal from asking about a folder before it shows a thread. */
  void trust(Path folder) throws IOException {
    Files.writeString(
        home.resolve("config.toml"),
        "[projects.\"" + folder + "\"]\ntrust_level = \"trusted\"\n",
        StandardOpenOption.APPEND);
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

  /** Returns a thread with two rollouts. */
  SessionRef createReverted() throws IOException {
    try (CodexClient client = client()) {
      String thread = client.start(lab.project, "first");
      String turn = client.turn(thread, "second");
      client.call("thread/revert", Map.of("threadId", thread, "beforeTurnId", turn));
      client.turn(thread, "third");
      return ref(thread);
    }
  }

  /** Returns a thread with an approval review, a review and an attached fork. */
  SessionRef createOwner() throws IOException {
    try (CodexClient client = client()) {
      String owner = client.startWithApprovalReview(lab.project);
      String firstTurn =
          client.call("thread/turns/list", Map.of("threadId", owner)).at("/data/0/id").asText();
      client.review(owner);
      // From before the first turn, so that it is tied to its source by nothing else.
      String fork =
          client
              .call(
                  "thread/fork",
                  Map.of("threadId", owner, "attachToSource", true, "beforeTurnId", firstTurn))
              .at("/thread/id")
              .asText();
      client.turn(fork, "on the side");
      return ref(owner);
    }
  }

  /** Returns Codex's own listing of one side of the archive: each thread's id and name. */
  Map<SessionRef, String> ownListing(boolean archived) throws IOException {
    try (CodexClient client = client()) {
      Map<SessionRef, String> names = new HashMap<>();
      for (JsonNode thread : client.list(archived)) {
        names.put(ref(thread.path("id").asText()), thread.path("name").asText(""));
      }
      return names;
    }
  }

  public List<Path> rollouts(SessionRef ref) throws IOException {
    return LiveFolder.entries(home).stream()
        .filter(file -> file.getFileName().toString().matches("rollout-.{20}" + ref.id() + ".*"))
        .toList();
  }

  void removeIndex() throws IOException {
    for (String suffix : List.of("", "-wal", "-shm")) {
      Files.deleteIfExists(Path.of(index() + suffix));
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
  public HarnessAdapter adapter() {
    return new CodexAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return lab.control().adapters(adapter).build();
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws IOException {
    model.responsesAnswer = answer;
    try (CodexClient client = client()) {
      client.call("thread/resume", Map.of("threadId", ref.id()));
      client.turn(ref.id(), prompt);
    }
  }

  @Override
  public void pin(SessionRef ref) throws IOException {
    try (CodexClient client = client()) {
      client.call(
          "thread/section/move",
          Map.of("threadId", ref.id(), "sectionId", "01984de2-8f74-7c91-a3b2-5c5e937cf318"));
    }
  }

  @Override
  public void startUsing(SessionRef ref) throws IOException {
    CodexClient client = client();
    users.add(client);
    client.call("thread/resume", Map.of("threadId", ref.id()));
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(home.resolve("sessions"), home.resolve("sessions.aside"));
    return true;
  }

  @Override
  public boolean upgradeStore() throws IOException {
    Files.copy(index(), home.resolve("state_6.sqlite"));
    return true;
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("CODEX_HOME", home.toString()));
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
  public Optional<Path> folderForAgent() {
    return Optional.of(lab.project);
  }

  @Override
  public void breakStore() throws IOException {
    Lab.corrupt(index());
  }

  @Override
  public void close() {
    try {
      for (CodexClient user : users) {
        user.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    model.close();
  }
}
