package dev.sessioncontrol.hermes;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionConnection;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.fixtures.Calls;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import dev.sessioncontrol.testkit.fixtures.FakeProgramFixture;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.function.Executable;

/** A throw-away home with a fake CLI and a fake dashboard on it. */
final class FakeHermes implements FakeProgramFixture {
  private static final String EARLIER = "earlier-";
  private static final Set<DoorFault> LATE_FAULTS =
      Set.of(DoorFault.FAILS_HALFWAY, DoorFault.LOSES_REPLY);

  final Map<String, String> environment = new HashMap<>();
  final FakeDatabase database;
  final FakeDashboard dashboard;
  final FakeProgram program;
  private int created;

  FakeHermes(Path folder) throws IOException {
    database =
        new FakeDatabase(folder.resolve(Platform.isWindows() ? "AppData/Local/hermes" : ".hermes"));
    dashboard = new FakeDashboard(database);
    program = new FakeProgram(folder.resolve("bin/hermes"), "0.19.0", FakeHermes::sessionsCommand);
    environment.put("HOME", folder.toString());
    environment.put("PATH", folder.resolve("bin").toString());
  }

  static SessionRef ref(String id) {
    return SessionRef.of(HarnessId.HERMES, id);
  }

  static String failure(Reason reason, Effect effect, Executable call) {
    return Calls.failure(reason, effect, call).getMessage();
  }

  /** Does what {@code hermes [-p NAME] sessions delete|rename} does. */
  static void sessionsCommand(FakeRun run) throws Exception {
    // Deleting a chain takes a run for each segment, and half of that is the runs before the last.
    boolean isFirstOfTwo = run.lastArgument().startsWith(EARLIER);
    if (isFirstOfTwo && run.fault().filter(LATE_FAULTS::contains).isPresent()) {
      run.step(() -> change(run));
    } else if (!run.change(() -> change(run), () -> {})) {
      run.fail(1, "disk full");
    }
  }

  private static void change(FakeRun run) throws IOException {
    String home = run.environment().get("HERMES_HOME");
    List<String> words = run.arguments();
    boolean named = words.get(0).equals("-p") && !words.get(1).equals("default");
    FakeDatabase store =
        new FakeDatabase(named ? Path.of(home, "profiles", words.get(1)) : Path.of(home));
    List<String> operands = words.subList(words.indexOf("--") + 1, words.size());
    String id = store.resolve(operands.get(0)).map(row -> row.path("id").asText()).orElse(null);
    if (id == null) {
      run.print("Session '" + operands.get(0) + "' not found.");
      return;
    }
    if (operands.size() == 1) {
      store.delete(id);
    } else {
      store.sql("UPDATE sessions SET title = ? WHERE id = ?", operands.get(1).strip(), id);
    }
  }

  FakeDatabase profile(String name) {
    return new FakeDatabase(database.home().resolve("profiles").resolve(name));
  }

  /** Returns the builder of a control that has no dashboard. */
  LocalSessionControl.Builder control() {
    return LocalSessionControl.builder().adapters(new HermesAdapter()).environment(environment);
  }

  @Override
  public HarnessAdapter adapter() {
    return new HermesAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return control()
        .adapters(adapter)
        .endpoint(HarnessId.HERMES, dashboard.url())
        .credentials(HarnessId.HERMES, Credentials.bearer(FakeDashboard.TOKEN))
        .build();
  }

  @Override
  public SessionRef create(String title) {
    String id = "20260315_092437_c9a6f" + created++;
    database
        .add(EARLIER + id, 1000.25 + created, "end_reason", "compression", "ended_at", 1500)
        .add(id, 2000.25 + created, "parent_session_id", EARLIER + id, "title", title);
    if (created == 1) {
      // As in releases after 0.19.
      database.sql("ALTER TABLE sessions ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0");
    }
    return ref(id);
  }

  @Override
  public SessionRef unknown() {
    return ref("20260101_000000_000000");
  }

  @Override
  public Stored stored(SessionRef ref) {
    List<Integer> flags = rows(ref).stream().map(row -> row.path("archived").asInt()).toList();
    return Map.of(
            List.of(), Stored.ABSENT, List.of(0, 0), Stored.ACTIVE, List.of(1, 1), Stored.ARCHIVED)
        .getOrDefault(flags, Stored.TORN);
  }

  @Override
  public String fingerprint(SessionRef ref) {
    return rows(ref).stream().map(Json::write).collect(joining());
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) {
    double newest =
        database.sql("SELECT max(timestamp) AS time FROM messages").get(0).path("time").asDouble();
    database.say(ref.id(), "user", prompt, newest + 0.01);
    database.say(ref.id(), "assistant", answer, newest + 0.02);
  }

  @Override
  public void pin(SessionRef ref) {
    database.sql("UPDATE sessions SET pinned = 1 WHERE id = ?", ref.id());
  }

  @Override
  public void startUsing(SessionRef ref) {
    database.startTurn(ref.id());
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(database.file(), database.home().resolve("aside.db"));
    return true;
  }

  @Override
  public boolean upgradeStore() {
    database.sql("CREATE TABLE sessions_v2 (id TEXT)");
    return true;
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("HERMES_HOME", database.home().toString()));
  }

  @Override
  public List<SessionMutation> throughOtherDoors(SessionVerb verb, SessionMutation mutation) {
    return List.of(mutation.toBuilder().baseUrl(URI.create(dashboard.url() + "/")).build());
  }

  @Override
  public SessionConnection connection(SessionControl control, SessionRef ref) {
    return new FreshAgent(ref, database);
  }

  @Override
  public boolean remembers(SessionRef ref, String prompt) {
    return !database
        .sql("SELECT 1 FROM messages WHERE session_id = ? AND content = ?", ref.id(), prompt)
        .isEmpty();
  }

  @Override
  public void breakStore() throws IOException {
    database.corrupt();
  }

  @Override
  public FakeProgram program() {
    return program;
  }

  @Override
  public void misbehave(DoorFault fault) {
    program.setFault(fault);
    if (fault == DoorFault.CLAIMS_SUCCESS) {
      dashboard.interceptor =
          method ->
              Optional.of(new FakeDashboard.Reply(200, "{\"ok\":true}"))
                  .filter(reply -> method.equals("PATCH"));
    }
  }

  @Override
  public void behave() {
    program.setFault(null);
    dashboard.interceptor = method -> Optional.empty();
  }

  @Override
  public void close() {
    dashboard.close();
    program.close();
  }

  /** An agent that has run no turn, whose history is therefore the stored one. */
  private record FreshAgent(SessionRef ref, FakeDatabase database) implements SessionConnection {
    @Override
    public String send(String text, Duration timeout) {
      if (text.equals("/reset")) {
        database.sql("DELETE FROM messages WHERE session_id = ?", ref.id());
      }
      int held = database.sql("SELECT 1 FROM messages WHERE session_id = ?", ref.id()).size();
      return held == 0 ? "Conversation is empty" : "Conversation: " + held + " messages";
    }
  }

  private List<ObjectNode> rows(SessionRef ref) {
    return database.sql("SELECT * FROM sessions WHERE id IN (?, ?)", ref.id(), EARLIER + ref.id());
  }
}
