package dev.sessioncontrol.hermes;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.support.fixtures.Calls;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.function.Executable;

/** A throw-away home with a fake CLI and a fake dashboard on it. */
final class FakeHermes implements HarnessFixture {
  private static final String EARLIER = "earlier-";
  private static final String HANG = "exec sleep 600";

  final Map<String, String> environment = new HashMap<>();
  final FakeDatabase database;
  final FakeDashboard dashboard;
  final FakeProgram program;
  private int created;

  FakeHermes(Path folder) throws IOException {
    database = new FakeDatabase(folder.resolve(".hermes"));
    dashboard = new FakeDashboard(database);
    program = new FakeProgram(folder.resolve("bin"), FakeHermes::sessionsCommand);
    environment.put("HOME", folder.toString());
    environment.put("PATH", folder.resolve("bin") + ":/usr/bin:/bin");
  }

  static SessionRef ref(String id) {
    return SessionRef.of(HarnessId.HERMES, id);
  }

  static String failure(Reason reason, Effect effect, Executable call) {
    return Calls.failure(reason, effect, call).getMessage();
  }

  /** Does what {@code hermes [-p NAME] sessions delete|rename} does. */
  static String sessionsCommand(FakeProgram.Call call) throws IOException {
    if (call.arguments().contains("--version")) {
      return "echo 0.19.0";
    }
    List<String> words = call.arguments();
    boolean named = words.get(0).equals("-p") && !words.get(1).equals("default");
    FakeDatabase store =
        new FakeDatabase(
            named
                ? Path.of(call.hermesHome(), "profiles", words.get(1))
                : Path.of(call.hermesHome()));
    List<String> operands = words.subList(words.indexOf("--") + 1, words.size());
    String id = store.resolve(operands.get(0)).orElseThrow().path("id").asText();
    if (operands.size() == 1) {
      store.delete(id);
    } else {
      store.sql("UPDATE sessions SET title = ? WHERE id = ?", operands.get(1).strip(), id);
    }
    return "exit 0";
  }

  FakeDatabase profile(String name) {
    return new FakeDatabase(database.home().resolve("profiles").resolve(name));
  }

  /** Returns the builder of a control that has no dashboard. */
  LocalSessionControl.Builder control() {
    return LocalSessionControl.builder().adapters(new HermesAdapter()).environment(environment);
  }

  @Override
  public SessionControl open() {
    return control()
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
  public void breakStore() throws IOException {
    database.corrupt();
  }

  @Override
  public Set<DoorFault> faults() {
    return EnumSet.allOf(DoorFault.class);
  }

  @Override
  public void misbehave(DoorFault fault) {
    program.behaviour =
        call -> {
          boolean isFirstStep =
              call.arguments().stream().anyMatch(word -> word.startsWith(EARLIER));
          return switch (fault) {
            case CLAIMS_SUCCESS -> "echo Done.";
            case FAILS_HALFWAY ->
                isFirstStep ? sessionsCommand(call) : "echo 'disk full' >&2; exit 1";
            case HANGS -> HANG;
            case FLOODS -> "while :; do echo more; done";
            case LOSES_REPLY -> {
              String sound = sessionsCommand(call);
              yield isFirstStep ? sound : HANG;
            }
          };
        };
    if (fault == DoorFault.CLAIMS_SUCCESS) {
      dashboard.interceptor =
          method ->
              Optional.of(new FakeDashboard.Reply(200, "{\"ok\":true}"))
                  .filter(reply -> method.equals("PATCH"));
    }
  }

  @Override
  public void behave() {
    program.behaviour = FakeHermes::sessionsCommand;
    dashboard.interceptor = method -> Optional.empty();
  }

  @Override
  public List<ProcessHandle> doorProcesses() {
    return program.calls.stream().flatMap(call -> ProcessHandle.of(call.pid()).stream()).toList();
  }

  @Override
  public void close() {
    dashboard.close();
    program.close();
  }

  private List<ObjectNode> rows(SessionRef ref) {
    return database.sql("SELECT * FROM sessions WHERE id IN (?, ?)", ref.id(), EARLIER + ref.id());
  }
}
