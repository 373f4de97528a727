package dev.sessioncontrol.gemini;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import dev.sessioncontrol.testkit.fixtures.FakeProgramFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A generated home, with {@link FakeGemini} on its PATH. */
final class GeminiFixture implements FakeProgramFixture {
  static final String START = "2026-01-02T03:04:05Z";

  final Path folder;
  final Path project;
  final Path workingFolder;
  final Path bin;
  final Map<String, String> environment = new HashMap<>();
  private final FakeProgram program;
  private int created;

  GeminiFixture(Path folder) throws IOException {
    this.folder = folder.toRealPath();
    project = this.folder.resolve(".gemini/tmp/my-work");
    workingFolder = this.folder.resolve("my work");
    bin = Files.createDirectories(this.folder.resolve("bin"));
    environment.putAll(Map.of("HOME", this.folder.toString(), "PATH", bin.toString()));
    program = new FakeProgram(bin.resolve("gemini"), "0.72.0", FakeGemini::act);
  }

  static SessionRef ref(String id) {
    return SessionRef.of(HarnessId.GEMINI, id);
  }

  static ObjectNode header(String id) {
    return Json.object()
        .put("sessionId", id)
        .put("projectHash", "hash")
        .put("startTime", START)
        .put("lastUpdated", START);
  }

  static ObjectNode message(String id, String type, String text) {
    ObjectNode message = Json.object().put("id", id).put("timestamp", START).put("type", type);
    if (type.equals("user")) {
      message.putArray("content").addObject().put("text", text);
      return message;
    }
    return message.put("content", text);
  }

  static ObjectNode set(String key, String value) {
    return Json.object().set("$set", Json.object().put(key, value));
  }

  static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  static Path append(Path file, JsonNode... records) throws IOException {
    return write(
        file,
        Stream.of(records).map(each -> Json.write(each) + "\n").collect(Collectors.joining()));
  }

  /** Has the program do something as it starts. */
  void onStart(FakeProgram.Behaviour first) {
    program.onRun(
        run -> {
          first.act(run);
          FakeGemini.act(run);
        });
  }

  Path file(String id) {
    return project.resolve("chats/session-2026-01-02T03-04-" + id.substring(0, 8) + ".jsonl");
  }

  /** Adds a conversation of one finished turn. */
  SessionRef create(Path file, ObjectNode header, String prompt) throws IOException {
    append(
        file,
        header,
        message("context", "user", "<session_context>Today is Friday.</session_context>"),
        message("prompt", "user", prompt),
        message("answer", "gemini", "Done."),
        set("lastUpdated", Instant.parse(START).plusSeconds(++created / 2).toString()));
    Files.createDirectories(project);
    Files.writeString(project.resolve(".project_root"), workingFolder.toString());
    return ref(header.path("sessionId").asText());
  }

  SessionRef create(String id, String prompt) throws IOException {
    write(log(id), "{}");
    return create(file(id), header(id), prompt);
  }

  /** The id starts like a position in the list. */
  @Override
  public SessionRef create(String title) throws IOException {
    return create("1a%06d-0000-4000-8000-000000000000".formatted(created), title);
  }

  LocalSessionControl.Builder builder() {
    return LocalSessionControl.builder().environment(environment);
  }

  @Override
  public HarnessAdapter adapter() {
    return new GeminiAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return builder().adapters(adapter).build();
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("GEMINI_CLI_HOME", folder.toString()));
  }

  @Override
  public boolean upgradeStore() {
    return false;
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(project.getParent(), folder.resolve("moved"));
    return true;
  }

  @Override
  public SessionRef unknown() {
    return ref("1fffffff-0000-4000-8000-000000000000");
  }

  @Override
  public Stored stored(SessionRef ref) {
    boolean present = Files.exists(file(ref.id()));
    return present != Files.exists(log(ref.id()))
        ? Stored.TORN
        : present ? Stored.ACTIVE : Stored.ABSENT;
  }

  @Override
  public String fingerprint(SessionRef ref) throws IOException {
    return stored(ref) + (Files.exists(file(ref.id())) ? Files.readString(file(ref.id())) : "");
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws IOException {
    append(
        file(ref.id()),
        message(UUID.randomUUID().toString(), "user", prompt),
        message(UUID.randomUUID().toString(), "gemini", answer),
        set("lastUpdated", Instant.now().toString()));
  }

  @Override
  public void startUsing(SessionRef ref) throws IOException {
    append(file(ref.id()), message("unanswered", "user", "go on"));
  }

  @Override
  public void breakStore() throws IOException {
    moveStoreAside();
    Files.writeString(project.getParent(), "not a folder");
  }

  @Override
  public FakeProgram program() {
    return program;
  }

  private Path log(String id) {
    return project.resolve("logs/session-" + id + ".jsonl");
  }
}
