package dev.sessioncontrol.pi;

import static java.nio.file.StandardOpenOption.APPEND;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import dev.sessioncontrol.testkit.fixtures.FakeProgramFixture;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A store in pi's format, and a {@code pi} that renames in its RPC mode. */
final class FakePi implements FakeProgramFixture {
  static final Instant START = Instant.parse("2026-03-01T10:00:00Z");

  final Path home;
  final Path sessions;

  final Map<String, String> environment = new HashMap<>();
  private final FakeProgram program;

  FakePi(Path folder) throws IOException {
    home = folder;
    sessions = folder.resolve(".pi/agent/sessions");
    program =
        new FakeProgram(
            folder.resolve("bin/pi"),
            "1.2.3",
            run -> run.serve(line -> answer(run, Json.parse(line))));
    environment.put("HOME", folder.toString());
    environment.put("PATH", folder.resolve("bin").toString());
  }

  static SessionRef ref(String id) {
    return SessionRef.of(HarnessId.PI, id);
  }

  static String header(String id, String cwd) {
    return Json.write(
            Json.object()
                .put("type", "session")
                .put("version", 3)
                .put("id", id)
                .put("timestamp", START.toString())
                .put("cwd", cwd))
        + "\n";
  }

  /** Returns entry number {@code n}, written n seconds after the start. Parent 0 is none. */
  static String message(int n, int parent, String role, String text) {
    ObjectNode entry = Json.object().put("type", "message").put("id", "e" + n);
    entry.put("parentId", parent == 0 ? null : "e" + parent);
    ObjectNode message = entry.putObject("message").put("role", role);
    message.put("timestamp", START.plusSeconds(n).toEpochMilli());
    message.putArray("content").addObject().put("type", "text").put("text", text);
    return Json.write(entry) + "\n";
  }

  static String name(String name) {
    return Json.write(Json.object().put("type", "session_info").put("name", name)) + "\n";
  }

  static String turn(String prompt) {
    return message(1, 0, "user", prompt) + message(2, 1, "assistant", "ok");
  }

  Path file(String id) {
    return sessions.resolve("--work--").resolve("2026-03-01T10-00-00-000Z_" + id + ".jsonl");
  }

  Path write(String id, String entries) throws IOException {
    Files.createDirectories(file(id).getParent());
    return Files.writeString(file(id), header(id, "/work") + entries);
  }

  void append(String id, String text) throws IOException {
    Files.writeString(file(id), text, APPEND);
  }

  LocalSessionControl.Builder control() {
    return LocalSessionControl.builder().environment(environment);
  }

  @Override
  public HarnessAdapter adapter() {
    return new PiAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return control().adapters(adapter).build();
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(
        Map.of("PI_CODING_AGENT_DIR", sessions.getParent().toString()),
        Map.of("PI_CODING_AGENT_SESSION_DIR", sessions.resolve("--work--").toString()));
  }

  @Override
  public boolean upgradeStore() throws IOException {
    for (Path file : StoreFiles.entries(sessions.resolve("--work--"))) {
      Files.writeString(file, Files.readString(file).replace("\"version\":3", "\"version\":4"));
    }
    return true;
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(sessions, home.resolve("moved"));
    return true;
  }

  @Override
  public SessionRef create(String title) throws IOException {
    String id = UUID.randomUUID().toString();
    write(id, turn("prompt") + name(title));
    return ref(id);
  }

  @Override
  public SessionRef unknown() {
    return ref("00000000-0000-7000-8000-000000000000");
  }

  @Override
  public Stored stored(SessionRef ref) {
    return Files.exists(file(ref.id())) ? Stored.ACTIVE : Stored.ABSENT;
  }

  @Override
  public String fingerprint(SessionRef ref) throws IOException {
    return Files.readString(file(ref.id()));
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws IOException {
    int last = (int) fingerprint(ref).lines().filter(line -> line.contains("\"role\"")).count();
    append(
        ref.id(),
        message(last + 1, last, "user", prompt) + message(last + 2, last + 1, "assistant", answer));
  }

  /** pi leaves no sign. */
  @Override
  public void startUsing(SessionRef ref) {}

  @Override
  public void breakStore() throws IOException {
    moveStoreAside();
    Files.writeString(sessions, "not a folder");
  }

  @Override
  public FakeProgram program() {
    return program;
  }

  private static String answer(FakeRun run, JsonNode request) throws Exception {
    Path file = Path.of(run.lastArgument());
    ObjectNode reply = Json.object().put("id", request.path("id").asText()).put("type", "response");
    if (request.path("type").asText().equals("get_state")) {
      reply
          .putObject("data")
          .put("sessionId", StoreFiles.name(file).replaceAll(".*_|\\.jsonl$", ""));
    } else if (run.change(
        () -> Files.writeString(file, name(request.path("name").asText()), APPEND),
        () -> Files.writeString(file, name("half"), APPEND),
        () -> run.exit(0))) {
      run.print("{\"type\":\"session_info_changed\"}");
    } else {
      reply.put("error", "disk full");
    }
    return Json.write(reply.put("success", !reply.has("error")));
  }
}
