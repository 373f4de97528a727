package dev.sessioncontrol.grok;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.host.internal.files.FileTrees;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import dev.sessioncontrol.testkit.fixtures.FakeProgramFixture;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/** A store in Grok's format, and a {@code grok} that deletes and renames in it. */
final class FakeGrok implements FakeProgramFixture {

  final Path home;
  final Path sessions;

  final Map<String, String> environment = new HashMap<>();
  private final FakeProgram program;

  FakeGrok(Path folder) throws IOException {
    home = folder.resolve(".grok");
    sessions = home.resolve("sessions");
    Path bin = folder.resolve("bin");
    program = new FakeProgram(bin.resolve("grok"), "grok 1.0.41 (4220f3b224a6)", FakeGrok::act);
    environment.put("HOME", folder.toString());
    environment.put("PATH", bin.toString());
  }

  static String update(String kind, String fields) {
    return "{\"timestamp\":5,\"params\":{\"update\":{\"sessionUpdate\":\"%s\",%s}}}\n"
        .formatted(kind, fields);
  }

  static String content(String text) {
    return "\"content\":" + Json.write(Json.object().put("type", "text").put("text", text));
  }

  static String prompt(int index, String text) {
    return update(
        "user_message_chunk", content(text) + ",\"_meta\":{\"promptIndex\":" + index + "}");
  }

  static String answer(String text) {
    return update("agent_message_chunk", content(text));
  }

  Path folder(SessionRef ref) {
    return sessions.resolve("%2Fwork").resolve(ref.id());
  }

  SessionRef create(Consumer<ObjectNode> fields) throws IOException {
    SessionRef ref = SessionRef.of(HarnessId.GROK, UUID.randomUUID().toString());
    ObjectNode summary = Json.object();
    summary.putObject("info").put("id", ref.id()).put("cwd", "/my work/a-b/日本");
    summary
        .put("created_at", "2026-03-01T10:00:00.123456789Z")
        .put("updated_at", "2026-03-01T11:00:00Z");
    fields.accept(summary);
    Files.writeString(
        Files.createDirectories(folder(ref)).resolve("summary.json"), Json.write(summary) + "\n");
    Files.writeString(folder(ref).resolve("updates.jsonl"), prompt(0, "prompt") + answer("ok"));
    return ref;
  }

  @Override
  public SessionRef create(String title) throws IOException {
    return create(summary -> summary.put("generated_title", title));
  }

  @Override
  public HarnessAdapter adapter() {
    return new GrokAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return LocalSessionControl.builder().environment(environment).adapters(adapter).build();
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("GROK_HOME", home.toString()));
  }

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
    return SessionRef.of(HarnessId.GROK, "00000000-0000-7000-8000-000000000000");
  }

  @Override
  public Stored stored(SessionRef ref) {
    if (!Files.exists(folder(ref))) {
      return Stored.ABSENT;
    }
    return Files.exists(folder(ref).resolve("updates.jsonl")) ? Stored.ACTIVE : Stored.TORN;
  }

  @Override
  public String fingerprint(SessionRef ref) throws IOException {
    Path summary = folder(ref).resolve("summary.json");
    return stored(ref) + (Files.exists(summary) ? Files.readString(summary) : "");
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws IOException {
    Path log = folder(ref).resolve("updates.jsonl");
    Files.writeString(
        log,
        prompt(Files.readAllLines(log).size() / 2, prompt) + answer(answer),
        StandardOpenOption.APPEND);
    Path file = folder(ref).resolve("summary.json");
    ObjectNode summary = (ObjectNode) Json.parse(Files.readString(file));
    Files.writeString(file, Json.write(summary.put("last_active_at", Instant.now().toString())));
  }

  @Override
  public void pin(SessionRef ref) throws IOException {
    Files.writeString(
        home.resolve("config.toml"), "[dashboard]\npinned = [\"top:" + ref.id() + "\"]\n");
  }

  @Override
  public void startUsing(SessionRef ref) throws IOException {
    register(ref, Instant.now());
  }

  void register(SessionRef ref, Instant opened) throws IOException {
    Files.writeString(
        home.resolve("active_sessions.json"),
        "[{\"session_id\":\"%s\",\"pid\":%d,\"opened_at\":\"%s\"}]"
            .formatted(ref.id(), ProcessHandle.current().pid(), opened));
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

  private static void act(FakeRun run) throws Exception {
    Path project = Path.of(run.environment().get("GROK_HOME"), "sessions/%2Fwork");
    if (!run.arguments().get(0).equals("sessions")) {
      run.serve(line -> answerRequest(run, project, Json.parse(line)));
      return;
    }
    Path folder = project.resolve(run.arguments().get(3));
    if (!run.change(
        () -> FileTrees.delete(folder),
        () -> Files.deleteIfExists(folder.resolve("updates.jsonl")))) {
      run.fail(1, "disk on fire");
    }
  }

  private static String answerRequest(FakeRun run, Path project, JsonNode request)
      throws Exception {
    if (request.path("method").asText().equals("initialize")) {
      return "{\"id\":1,\"result\":{}}";
    }
    String id = request.findPath("sessionId").asText();
    ObjectNode summary =
        Json.object().put("updated_at", "2026-03-01T12:00:00Z").put("title_is_manual", true);
    summary
        .put("generated_title", request.findPath("title").asText())
        .putObject("info")
        .put("id", id);
    boolean done =
        run.change(
            () ->
                Files.writeString(project.resolve(id).resolve("summary.json"), Json.write(summary)),
            () -> {});
    return "{\"id\":2,\"result\":{\"success\":" + done + "}}";
  }
}
