package dev.sessioncontrol.copilot;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.host.internal.files.FileTrees;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import dev.sessioncontrol.testkit.fixtures.FakeProgramFixture;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A store in Copilot CLI's format, and a {@code copilot} that deletes and renames in it. */
final class FakeCopilot implements FakeProgramFixture {
  final Path home;
  final Path sessions;
  final Map<String, String> environment = new HashMap<>();
  private final FakeProgram program;

  FakeCopilot(Path folder) throws IOException {
    home = folder.resolve(".copilot");
    sessions = home.resolve("session-state");
    Path bin = folder.resolve("bin");
    program =
        new FakeProgram(bin.resolve("copilot"), "GitHub Copilot CLI 1.0.102.", FakeCopilot::act);
    environment.put("HOME", folder.toString());
    environment.put("PATH", bin.toString());
  }

  /** Returns a line of a log. Its fields are JSON with single quotes. */
  static String event(String type, String fields) {
    return event(type, Json.parse("{" + fields.replace('\'', '"') + "}"));
  }

  static String event(String type, JsonNode data) {
    ObjectNode event = Json.object().put("type", type).put("id", UUID.randomUUID().toString());
    return Json.write(event.put("timestamp", "2026-03-01T10:00:00.000Z").set("data", data)) + "\n";
  }

  /** Answers each request with the result that a function gives. */
  static void serve(FakeRun run, Results results) throws Exception {
    run.serve(
        line -> {
          if (!line.startsWith("{")) {
            return null;
          }
          JsonNode request = Json.parse(line);
          String method = request.path("method").asText();
          String result = method.equals("ping") ? "{}" : results.of(method, request.path("params"));
          String reply = "{\"id\":%d,\"result\":%s}".formatted(request.path("id").asInt(), result);
          return "Content-Length: " + (reply.length() + 1) + "\r\n\r\n" + reply;
        });
  }

  interface Results {
    String of(String method, JsonNode params) throws Exception;
  }

  Path folder(SessionRef ref) {
    return sessions.resolve(ref.id());
  }

  Path log(SessionRef ref) {
    return folder(ref).resolve("events.jsonl");
  }

  Path workspace(SessionRef ref) {
    return folder(ref).resolve("workspace.yaml");
  }

  SessionRef create(String id, String title) throws IOException {
    SessionRef ref = SessionRef.of(HarnessId.COPILOT, id);
    name(Files.createDirectories(folder(ref)), title, false);
    Files.writeString(
        log(ref),
        event(
            "session.start",
            "'version':1,'startTime':'2026-03-01T09:00:00.000Z','context':{'cwd':'/at first'}"));
    addTurn(ref, "prompt", "ok");
    return ref;
  }

  @Override
  public SessionRef create(String title) throws IOException {
    return create(UUID.randomUUID().toString(), title);
  }

  void append(SessionRef ref, String... lines) throws IOException {
    Files.writeString(log(ref), String.join("", lines), StandardOpenOption.APPEND);
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws IOException {
    append(
        ref,
        event("user.message", Json.object().put("content", prompt)),
        event("assistant.message", Json.object().put("content", answer)));
  }

  @Override
  public HarnessAdapter adapter() {
    return new CopilotAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return LocalSessionControl.builder().environment(environment).adapters(adapter).build();
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("COPILOT_HOME", home.toString()));
  }

  /** Each log states its own format. The store as a whole has none. */
  @Override
  public boolean upgradeStore() {
    return false;
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(sessions, home.resolve("moved"));
    return true;
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.COPILOT, "00000000-0000-4000-8000-000000000000");
  }

  @Override
  public Stored stored(SessionRef ref) {
    if (!Files.exists(folder(ref))) {
      return Stored.ABSENT;
    }
    return Files.exists(log(ref)) ? Stored.ACTIVE : Stored.TORN;
  }

  @Override
  public String fingerprint(SessionRef ref) throws IOException {
    return stored(ref) == Stored.ACTIVE
        ? Files.readString(workspace(ref)) + Files.readString(log(ref))
        : stored(ref).name();
  }

  @Override
  public void startUsing(SessionRef ref) throws IOException {
    lock(ref);
  }

  Path lock(SessionRef ref) throws IOException {
    long pid = ProcessHandle.current().pid();
    Files.writeString(folder(ref).resolve("inuse." + pid + ".hold"), "");
    return Files.writeString(folder(ref).resolve("inuse." + pid + ".lock"), pid + "\n");
  }

  @Override
  public void breakStore() throws IOException {
    moveStoreAside();
    Files.writeString(sessions, "not a folder");
  }

  @Override
  public FakeProgram program() {
    return program;
  }

  private static void name(Path folder, String title, boolean byUser) throws IOException {
    Files.writeString(
        folder.resolve("workspace.yaml"),
        "id: %s\ncwd: /my work/日本\nname: %s\nuser_named: %s\n"
            .formatted(folder.getFileName(), Json.write(Json.object().textNode(title)), byUser));
  }

  private static void act(FakeRun run) throws Exception {
    Path sessions = Path.of(run.environment().get("COPILOT_HOME"), "session-state");
    serve(
        run,
        (method, params) -> {
          Path folder =
              sessions.resolve(
                  params.path("sessionId").asText(params.at("/sessionIds/0").asText()));
          JsonNode fields = Json.parse(params.path("fieldsJson").asText());
          boolean done =
              fields.isObject()
                  ? run.change(() -> name(folder, fields.path("name").asText(), true), () -> {})
                  : run.change(
                      () -> FileTrees.delete(folder),
                      () -> Files.deleteIfExists(folder.resolve("events.jsonl")));
          return "{\"success\":" + done + "}";
        });
  }
}
