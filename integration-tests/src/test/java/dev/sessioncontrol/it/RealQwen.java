package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.qwen.QwenAdapter;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A real Qwen Code in a throw-away home, on the mock model. It is slow to start, so it makes one
 * turn for the whole JVM, and the fixture's conversations are copies of that with new ids and
 * texts.
 */
final class RealQwen implements SafetyFixture {
  private static List<String> recordedTurn;

  final Lab lab;
  final Path program = Lab.installed("qwen-0.24.4/node_modules/.bin/qwen");
  final MockModel model = new MockModel();
  final Path home;
  final Path chats;
  private final Path folder;
  private AcpEditor editor;

  RealQwen(Path folder) throws IOException {
    this.folder = folder;
    lab = new Lab(folder);
    lab.shareNodeCompileCache();
    lab.putFirstOnPath(Lab.installed("node-24.16.0/bin"));
    lab.putFirstOnPath(program.getParent());
    lab.environment.putAll(
        Map.of(
            "OPENAI_BASE_URL",
            model.url() + "/v1",
            "OPENAI_API_KEY",
            "made-up",
            "OPENAI_MODEL",
            "mock",
            "QWEN_CODE_NO_RELAUNCH",
            "true"));
    home = Files.createDirectories(lab.home.resolve(".qwen"));
    chats =
        home.resolve("projects")
            .resolve(lab.project.toString().replaceAll("[^a-zA-Z0-9]", "-"))
            .resolve("chats");
    Files.writeString(
        home.resolve("settings.json"),
        """
        {"$version": 4, "security": {"auth": {"selectedType": "openai"}},
         "general": {"enableAutoUpdate": false}, "privacy": {"usageStatisticsEnabled": false},
         "memory": {"enableManagedAutoMemory": false}, "ui": {"enableFollowupSuggestions": false},
         "tools": {"approvalMode": "yolo"}}
        """);
  }

  /** Returns the one agent that an editor has started here. */
  AcpEditor editor() throws IOException {
    if (editor == null) {
      editor = new AcpEditor(lab, program.toString(), "--acp");
    }
    return editor;
  }

  void closeInEditor(String id) throws Exception {
    editor().call("qwen/control/session/close", Map.of("sessionId", id));
    Lab.await("its entry to leave the register", () -> !isRegistered(id));
  }

  private boolean isRegistered(String id) {
    return StoreFiles.entries(home.resolve("sessions")).stream()
        .anyMatch(
            entry ->
                entry.toString().endsWith(".json") && StoreFiles.readSettings(entry).contains(id));
  }

  void endWithLongRecord(SessionRef ref) throws IOException {
    ObjectNode record = Lab.JSON.createObjectNode().put("type", "assistant");
    record.putObject("message").putArray("parts").addObject().put("text", "x".repeat(70_000));
    append(ref, record);
  }

  Path file(SessionRef ref) {
    return chats.resolve(ref.id() + ".jsonl");
  }

  @Override
  public SessionRef create(String title) throws Exception {
    SessionRef ref = SessionRef.of(HarnessId.QWEN, UUID.randomUUID().toString());
    Files.createFile(Files.createDirectories(chats).resolve(ref.id() + ".jsonl"));
    addTurn(ref, title, "ok");
    return ref;
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws Exception {
    for (String line : recordedTurn(folder)) {
      ObjectNode record = (ObjectNode) Lab.parse(line);
      if (record.at("/message/parts/0") instanceof ObjectNode part) {
        part.put("text", record.path("type").asText().equals("user") ? prompt : answer);
      }
      append(ref, record);
    }
  }

  private void append(SessionRef ref, ObjectNode record) throws IOException {
    List<String> lines = Files.readAllLines(file(ref));
    record
        .put("uuid", UUID.randomUUID().toString())
        .put(
            "parentUuid",
            lines.isEmpty() ? null : Lab.parse(lines.get(lines.size() - 1)).path("uuid").asText())
        .put("sessionId", ref.id())
        .put("cwd", lab.project.toString());
    Files.writeString(file(ref), record + "\n", StandardOpenOption.APPEND);
  }

  private static synchronized List<String> recordedTurn(Path folder) throws Exception {
    if (recordedTurn == null) {
      try (RealQwen qwen = new RealQwen(folder.resolve("recording"))) {
        String id = UUID.randomUUID().toString();
        qwen.lab.run(qwen.program, "--session-id", id, "-p", "hello").succeeded();
        recordedTurn = Files.readAllLines(qwen.chats.resolve(id + ".jsonl"));
      }
    }
    return recordedTurn;
  }

  @Override
  public HarnessAdapter adapter() {
    return new QwenAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return lab.control().adapters(adapter).build();
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.QWEN, "00000000-0000-4000-8000-000000000000");
  }

  @Override
  public Stored stored(SessionRef ref) {
    if (Files.exists(archived(ref))) {
      return Files.exists(file(ref)) ? Stored.TORN : Stored.ARCHIVED;
    }
    return Files.exists(file(ref)) ? Stored.ACTIVE : Stored.ABSENT;
  }

  @Override
  public String fingerprint(SessionRef ref) throws IOException {
    Path file = Files.exists(archived(ref)) ? archived(ref) : file(ref);
    return stored(ref) + (Files.exists(file) ? Files.readString(file) : "");
  }

  private Path archived(SessionRef ref) {
    return chats.resolve("archive").resolve(ref.id() + ".jsonl");
  }

  @Override
  public void pin(SessionRef ref) throws IOException {
    Files.writeString(
        chats.resolveSibling("session-organization.v1.json"),
        """
        {"schemaVersion": 1, "groups": [], "sessions": {"%s": {"pinnedAt": "2026-03-01T10:00:00Z"}}}
        """
            .formatted(ref.id()));
  }

  @Override
  public void startUsing(SessionRef ref) throws Exception {
    editor().replay(ref.id());
    Lab.await("its entry in the register", () -> isRegistered(ref.id()));
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(home.resolve("projects"), home.resolve("moved"));
    return true;
  }

  @Override
  public void breakStore() throws IOException {
    moveStoreAside();
    Files.writeString(home.resolve("projects"), "not a folder");
  }

  /** No release writes the next format yet. */
  @Override
  public boolean upgradeStore() {
    return false;
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(
        Map.of("QWEN_HOME", home.toString()), Map.of("QWEN_RUNTIME_DIR", home.toString()));
  }

  @Override
  public void close() {
    if (editor != null) {
      editor.close();
    }
    model.close();
  }
}
