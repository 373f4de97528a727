package dev.sessioncontrol.claudecode;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.host.internal.files.FileTrees;
import dev.sessioncontrol.host.internal.process.Platform;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A generated Claude Code home, with a {@code node} that acts as if it ran the SDK. */
final class FakeClaude implements FakeProgramFixture {
  static final String CWD = "/work/my app-日本";
  static final String TIME = "2026-01-02T03:04:05.000Z";

  final Path home;
  final Path project;
  final Path bin;
  final Path sdk;
  final Map<String, String> environment = new HashMap<>();
  final FakeProgram claudeProgram;
  private final FakeProgram program;
  private int created;

  FakeClaude(Path folder) throws IOException {
    home = folder.resolve(".claude");
    project = home.resolve("projects/-work");
    bin = Files.createDirectories(folder.resolve("prefix/bin"));
    Path modules =
        Platform.isWindows()
            ? bin.resolve("node_modules")
            : folder.resolve("prefix/lib/node_modules");
    sdk = modules.resolve("@anthropic-ai/claude-agent-sdk");
    write(sdk.resolve("sdk.mjs"), "");
    write(sdk.resolve("package.json"), "{\"version\":\"0.3.1\"}");
    environment.putAll(Map.of("HOME", folder.toString(), "PATH", bin.toString()));
    program =
        new FakeProgram(
            bin.resolve("node"),
            "v22.0.0",
            run -> run.serve(line -> answer(run, Json.parse(line))));
    claudeProgram = new FakeProgram(bin.resolve("claude"), "2.1.358 (Claude Code)", run -> {});
  }

  static ObjectNode message(String role, String text) {
    ObjectNode record = Json.object().putNull("parentUuid").put("type", role);
    record.putObject("message").put("role", role).put("content", text);
    return record.put("timestamp", TIME).put("cwd", CWD);
  }

  static ObjectNode prompt(String text) {
    return message("user", text);
  }

  static ObjectNode note(String type, String key, String value) {
    return Json.object().put("type", type).put(key, value);
  }

  static String lines(JsonNode... records) {
    return Stream.of(records)
        .map(record -> Json.write(record) + "\n")
        .collect(Collectors.joining());
  }

  static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  LocalSessionControl.Builder builder() {
    return LocalSessionControl.builder().environment(environment);
  }

  Path transcript(SessionRef ref) {
    return project.resolve(ref.id() + ".jsonl");
  }

  Path folder(SessionRef ref) {
    return project.resolve(ref.id());
  }

  SessionRef store(String content) throws IOException {
    SessionRef ref =
        SessionRef.of(HarnessId.CLAUDE_CODE, "abcdef00-0000-4000-8000-%012d".formatted(++created));
    write(transcript(ref), content);
    return ref;
  }

  SessionRef store(JsonNode... records) throws IOException {
    return store(lines(records));
  }

  void append(SessionRef ref, String text) throws IOException {
    Files.writeString(transcript(ref), text, StandardOpenOption.APPEND);
  }

  @Override
  public HarnessAdapter adapter() {
    return new ClaudeCodeAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return builder().adapters(adapter).build();
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("CLAUDE_CONFIG_DIR", home.toString()));
  }

  @Override
  public boolean upgradeStore() {
    return false;
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(home.resolve("projects"), home.resolve("elsewhere"));
    return true;
  }

  @Override
  public SessionRef create(String title) throws IOException {
    SessionRef ref = store(prompt(title));
    write(folder(ref).resolve("subagents/agent-1.jsonl"), lines(prompt("a task")));
    Files.createDirectories(home.resolve("sessions"));
    return ref;
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.CLAUDE_CODE, "abcdef00-0000-4000-8000-ffffffffffff");
  }

  @Override
  public Stored stored(SessionRef ref) throws IOException {
    if (!Files.exists(transcript(ref))) {
      return Files.exists(folder(ref)) ? Stored.TORN : Stored.ABSENT;
    }
    return text(folder(ref).resolve("archived.json")).contains("true")
        ? Stored.ARCHIVED
        : Stored.ACTIVE;
  }

  @Override
  public String fingerprint(SessionRef ref) throws IOException {
    return stored(ref) + text(transcript(ref)) + text(folder(ref).resolve("archived.json"));
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws IOException {
    append(ref, lines(prompt(prompt), message("assistant", answer)));
  }

  @Override
  public void pin(SessionRef ref) throws IOException {
    write(home.resolve("jobs/job1/state.json"), lines(Json.object().put("sessionId", ref.id())));
    write(home.resolve("jobs/pins.json"), "[\"job1\"]");
  }

  @Override
  public void startUsing(SessionRef ref) throws IOException {
    write(
        home.resolve("sessions/" + ProcessHandle.current().pid() + ".json"),
        lines(Json.object().put("sessionId", ref.id()).put("status", "busy")));
  }

  @Override
  public void breakStore() throws IOException {
    moveStoreAside();
    write(home.resolve("projects"), "not a folder");
  }

  @Override
  public FakeProgram program() {
    return program;
  }

  @Override
  public void close() {
    try (claudeProgram) {
      program.close();
    }
  }

  private static String answer(FakeRun run, JsonNode request) throws Exception {
    String method = request.path("method").asText();
    Path folder =
        Path.of(
            run.environment().get("CLAUDE_CONFIG_DIR"),
            "projects/-work",
            request.at("/params/0").asText());
    Path transcript = Path.of(folder + ".jsonl");
    FakeRun.Step whole =
        () -> {
          switch (method) {
            case "deleteSession" -> {
              Files.deleteIfExists(transcript);
              FileTrees.delete(folder);
            }
            case "renameSession" ->
                Files.writeString(
                    transcript,
                    lines(
                        note("custom-title", "customTitle", request.at("/params/1").asText())
                            .put("sessionId", request.at("/params/0").asText())),
                    StandardOpenOption.APPEND);
            default ->
                write(
                    folder.resolve("archived.json"),
                    lines(
                        Json.object()
                            .put("archived", method.equals("archiveSession"))
                            .put("at", "2026-06-01T00:00:00Z")));
          }
        };
    boolean done =
        method.equals("ready") || run.change(whole, () -> Files.deleteIfExists(transcript));
    return "{\"id\":"
        + request.path("id")
        + (done ? ",\"result\":{}}" : ",\"error\":{\"message\":\"EBUSY\"}}");
  }

  private static String text(Path file) throws IOException {
    return Files.exists(file) ? Files.readString(file) : "";
  }
}
