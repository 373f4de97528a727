package dev.sessioncontrol.vibe;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.host.internal.files.FileTrees;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.content.FileContent;
import dev.sessioncontrol.support.internal.store.StoreFiles;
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
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A store in Vibe's format, and a {@code vibe-app-server} that changes it. */
final class FakeVibe implements FakeProgramFixture {
  final Path home;
  final Map<String, String> environment = new HashMap<>();
  Path store;
  private final FakeProgram server;
  private final FakeProgram launcher;
  private final AtomicLong clock = new AtomicLong(1_780_000_000_000L);

  FakeVibe(Path folder) throws IOException {
    home = Files.createDirectories(folder.resolve(".vibe"));
    store = home.resolve("logs/session/unified");
    Path bin = folder.resolve("bin");
    server =
        new FakeProgram(
            bin.resolve("vibe-app-server"), "", run -> run.serve(line -> answer(run, line)));
    launcher = new FakeProgram(bin.resolve("vibe"), "vibe 3.0.2", run -> {});
    environment.put("HOME", folder.toString());
    environment.put("PATH", bin.toString());
  }

  /** Takes JSON with apostrophes for quotation marks. */
  static ObjectNode json(String text, Object... values) {
    return (ObjectNode) Json.parse(text.replace('\'', '"').formatted(values));
  }

  static ObjectNode message(String id, String role, String... texts) {
    ObjectNode message = json("{'type':'message','id':'%s','role':'%s','createdAt':5}", id, role);
    Stream.of(texts)
        .forEach(
            text -> message.withArray("content").add(json("{'type':'text'}").put("text", text)));
    return message;
  }

  static ObjectNode append(JsonNode entry) {
    return json("{'op':'append_entry'}").set("entry", entry);
  }

  Path folder(SessionRef ref) {
    return store.resolve(ref.id());
  }

  Path journal(SessionRef ref) {
    return folder(ref).resolve("journal/0000000000000002.jsonl");
  }

  Path snapshot(SessionRef ref, String name) {
    return folder(ref).resolve("generations/0000000000000001").resolve(name);
  }

  Path chunk(SessionRef ref, int number) {
    return folder(ref).resolve("chunks/" + number + ".json");
  }

  static void write(Path file, JsonNode json) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, Json.write(json) + "\n");
  }

  static void edit(Path file, Consumer<ObjectNode> change) throws IOException {
    ObjectNode json = Files.exists(file) ? read(file) : Json.object();
    change.accept(json);
    write(file, json);
  }

  private static ObjectNode read(Path file) throws IOException {
    return (ObjectNode) Json.parse(Files.readString(file));
  }

  /** Stores a session that has one chunk for each item, and whose model is given its messages. */
  SessionRef createWith(String id, JsonNode... items) throws IOException {
    SessionRef ref = SessionRef.of(HarnessId.VIBE, id);
    ObjectNode manifest =
        json(
            """
            {'projection_state':{'path':'projection-state.json','chunks':[]},
             'checkpoint':{'path':'checkpoint.json'},'runtime_state':{'path':'runtime-state.json'},
             'recovery_journal_segment':{'path':'journal/0000000000000002.jsonl'}}
            """);
    ObjectNode checkpoint = Json.object();
    for (int i = 0; i < items.length; i++) {
      write(chunk(ref, i), Json.object().arrayNode().add(items[i]));
      manifest.withArray("/projection_state/chunks").add(Integer.toString(i));
      checkpoint.withArray("/context/messages").addObject().set("message", items[i]);
    }
    write(snapshot(ref, "manifest.json"), manifest);
    write(snapshot(ref, "checkpoint.json"), checkpoint);
    write(
        snapshot(ref, "runtime-state.json"),
        json("{'session_metadata':{'cwd':'/my work/日本','active_model':'echo'}}"));
    write(
        snapshot(ref, "projection-state.json"),
        json("{'snapshot':{'session':{'createdAt':5,'updatedAt':%d}}}", clock.incrementAndGet()));
    Files.createDirectories(journal(ref).getParent());
    Files.createFile(journal(ref));
    write(folder(ref).resolve("meta.json"), json("{'archived_at':null}"));
    write(
        folder(ref).resolve("CURRENT"),
        json("{'session_id':'%s','generation':'0000000000000001','store_format_minor':9}", id));
    return ref;
  }

  @Override
  public SessionRef create(String title) throws IOException {
    SessionRef ref =
        createWith(
            UUID.randomUUID().toString(),
            message("u", "user", "prompt"),
            message("a", "assistant", "ok"));
    editHead(ref, head -> head.put("title", title));
    return ref;
  }

  void editHead(SessionRef ref, Consumer<ObjectNode> change) throws IOException {
    edit(
        snapshot(ref, "projection-state.json"),
        state -> change.accept(state.withObject("/snapshot/session")));
  }

  void log(SessionRef ref, JsonNode... steps) throws IOException {
    ObjectNode record = json("{'type':'projection_delta'}");
    record.withArray("/payload/delta").addAll(List.of(steps));
    Files.writeString(journal(ref), Json.write(record) + "\n", StandardOpenOption.APPEND);
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws IOException {
    long now = clock.incrementAndGet();
    editHead(ref, head -> head.put("updatedAt", now));
    // Last, since Vibe never edits a snapshot, and so a watch listens only to the journal.
    log(
        ref,
        append(message("u" + now, "user", prompt)),
        append(message("a" + now, "assistant", answer)));
  }

  @Override
  public HarnessAdapter adapter() {
    return new VibeAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return LocalSessionControl.builder().environment(environment).adapters(adapter).build();
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    String saveDir = store.getParent().toString();
    return List.of(
        Map.of("VIBE_HOME", home.toString()),
        Map.of("VIBE_SESSION_LOGGING__SAVE_DIR", saveDir),
        Map.of("SAVE_DIR", saveDir));
  }

  @Override
  public boolean upgradeStore() throws IOException {
    for (Path folder : StoreFiles.entries(store)) {
      edit(folder.resolve("CURRENT"), pointer -> pointer.put("store_format_minor", 10));
    }
    return true;
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(store, home.resolve("moved"));
    return true;
  }

  @Override
  public void breakStore() throws IOException {
    moveStoreAside();
    Files.writeString(store, "not a folder");
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.VIBE, "00000000-0000-0000-0000-000000000000");
  }

  @Override
  public Stored stored(SessionRef ref) throws IOException {
    Path meta = folder(ref).resolve("meta.json");
    if (!Files.exists(meta)) {
      return Files.exists(folder(ref)) ? Stored.TORN : Stored.ABSENT;
    }
    return read(meta).hasNonNull("archived_at") ? Stored.ARCHIVED : Stored.ACTIVE;
  }

  @Override
  public String fingerprint(SessionRef ref) {
    return FileContent.stampOf(StoreFiles.filesBelow(folder(ref)));
  }

  @Override
  public void pin(SessionRef ref) throws IOException {
    edit(folder(ref).resolve("meta.json"), meta -> meta.put("pinned_at", "2026-03-01T10:00:00Z"));
  }

  @Override
  public void startUsing(SessionRef ref) throws IOException {
    lease(ref, Instant.now());
  }

  void lease(SessionRef ref, Instant since) throws IOException {
    Path leases = store.resolveSibling("active");
    write(
        leases.resolve(ref.id() + ".lock.json"),
        json("{'process_id':%d,'acquired_at':'%s'}", ProcessHandle.current().pid(), since));
    Files.writeString(leases.resolve(ref.id() + ".lock"), "");
  }

  @Override
  public FakeProgram program() {
    return server;
  }

  /** It deletes no subagent's session, and cannot fork. */
  private String answer(FakeRun run, String line) throws Exception {
    JsonNode request = Json.parse(line);
    JsonNode params = request.required("params");
    if (!request.has("id")) {
      return null;
    }
    Path folder =
        Path.of(run.environment().get("VIBE_SESSION_LOGGING__SAVE_DIR"), "unified")
            .resolve(params.path("sessionId").asText());
    Path meta = folder.resolve("meta.json");
    boolean done =
        switch (request.path("method").asText()) {
          case "initialize" -> true;
          case "session/delete" ->
              run.change(() -> FileTrees.delete(folder), () -> Files.deleteIfExists(meta));
          case "session/archive" -> {
            String at = params.path("archived").asBoolean() ? "2026-03-01T10:00:00Z" : null;
            yield run.change(() -> edit(meta, marks -> marks.put("archived_at", at)), () -> {});
          }
          case "session/rename" -> run.change(() -> rename(params), () -> {});
          default -> false;
        };
    return Json.write(
        json(done ? "{'result':{}}" : "{'error':{'code':'internal_error','message':'no'}}")
            .set("id", request.path("id")));
  }

  private void rename(JsonNode params) throws IOException {
    ObjectNode step = json("{'op':'set_envelope'}");
    step.withObject("/state/session")
        .put("updatedAt", clock.incrementAndGet())
        .put("titleSource", "manual")
        .set("title", params.path("title"));
    log(SessionRef.of(HarnessId.VIBE, params.path("sessionId").asText()), step);
  }

  @Override
  public void close() {
    try (launcher) {
      server.close();
    }
  }
}
