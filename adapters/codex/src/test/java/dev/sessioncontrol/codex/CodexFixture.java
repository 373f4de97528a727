package dev.sessioncontrol.codex;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.ZstdOutputStream;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.fixtures.Sql;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import dev.sessioncontrol.testkit.fixtures.FakeProgramFixture;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A generated Codex home, with {@link FakeCodex} on its PATH. */
final class CodexFixture implements FakeProgramFixture {
  static final String DAY = "sessions/2026/01/02";

  final Path home;
  final Path index;
  final Map<String, String> environment = new HashMap<>();
  SessionDoor.Kind door = SessionDoor.Kind.CLI;
  private final FakeProgram program;
  private final List<FileChannel> locks = new ArrayList<>();
  private int created;

  CodexFixture(Path folder) throws IOException {
    home = folder.resolve(".codex");
    index = home.resolve("state_5.sqlite");
    Path bin = folder.resolve("bin");
    environment.putAll(Map.of("HOME", folder.toString(), "PATH", bin.toString()));
    program = new FakeProgram(bin.resolve("codex"), "codex-cli 0.177.3", FakeCodex::act);
  }

  LocalSessionControl.Builder builder() {
    return LocalSessionControl.builder()
        .environment(environment)
        .preferredDoor(HarnessId.CODEX, door);
  }

  Path rollout(SessionRef ref) {
    return home.resolve(DAY).resolve("rollout-2026-01-02T03-04-05-" + ref.id() + ".jsonl");
  }

  /** Adds a thread whose first line has these further fields. */
  SessionRef create(String title, ObjectNode meta) throws Exception {
    SessionRef ref =
        SessionRef.of(HarnessId.CODEX, "019b0000-0000-7000-8000-%012d".formatted(++created));
    Files.createDirectories(home.resolve(DAY));
    Files.createDirectories(home.resolve("thread-writer-locks"));
    meta.put("id", ref.id()).put("cwd", "/work é").put("timestamp", "2026-01-02T03:04:05Z");
    Files.write(
        rollout(ref),
        List.of(
            Json.write(Json.object().put("type", "session_meta").set("payload", meta)),
            event("user_message", title)));
    Sql.run(
        index,
        "CREATE TABLE IF NOT EXISTS threads (id TEXT PRIMARY KEY, rollout_path, title, name, cwd,"
            + " archived, created_at, updated_at, recency_at_ms, thread_section_id)");
    Sql.run(
        index,
        "INSERT INTO threads VALUES (?, ?, ?, NULL, '/work é', 0, 1767323045, 1767323045, ?, NULL)",
        ref.id(),
        rollout(ref).toString(),
        title,
        1767323045000L + created / 2);
    return ref;
  }

  @Override
  public SessionRef create(String title) throws Exception {
    return create(title, Json.object());
  }

  @Override
  public HarnessAdapter adapter() {
    return new CodexAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return builder().adapters(adapter).build();
  }

  /** It leaves the row's time alone, as a turn that comes within the same second may. */
  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws IOException {
    Files.write(
        rollout(ref),
        List.of(event("user_message", prompt), event("agent_message", answer)),
        StandardOpenOption.APPEND);
  }

  private static String event(String type, String message) {
    JsonNode payload = Json.object().put("type", type).put("message", message);
    return Json.write(Json.object().put("type", "event_msg").set("payload", payload));
  }

  @Override
  public void pin(SessionRef ref) throws Exception {
    Sql.run(
        index,
        "UPDATE threads SET thread_section_id = '01984de2-8f74-7c91-a3b2-5c5e937cf318' WHERE id ="
            + " ?",
        ref.id());
  }

  @Override
  public void startUsing(SessionRef ref) throws IOException {
    FileChannel lock =
        FileChannel.open(
            home.resolve("thread-writer-locks/" + ref.id() + ".lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE);
    locks.add(lock);
    lock.lock();
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(index, home.resolve("state.aside"));
    return true;
  }

  @Override
  public boolean upgradeStore() throws IOException {
    Files.copy(index, home.resolve("state_6.sqlite"));
    return true;
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("CODEX_HOME", home.toString()));
  }

  @Override
  public void close() throws IOException {
    for (FileChannel lock : locks) {
      lock.close();
    }
    program.close();
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.CODEX, "019b0000-0000-7000-8000-ffffffffffff");
  }

  @Override
  public Stored stored(SessionRef ref) throws Exception {
    List<String> row =
        Sql.run(
            index,
            "SELECT CASE archived WHEN 1 THEN 'ARCHIVED' ELSE 'ACTIVE' END FROM threads WHERE id ="
                + " ?",
            ref.id());
    List<String> files =
        rollouts(home, ref.id()).stream()
            .map(file -> file.startsWith(home.resolve(DAY)) ? "ACTIVE" : "ARCHIVED")
            .toList();
    return row.equals(files)
        ? Stored.valueOf(row.stream().findFirst().orElse("ABSENT"))
        : Stored.TORN;
  }

  @Override
  public String fingerprint(SessionRef ref) throws Exception {
    return rollouts(home, ref.id())
        + " "
        + Sql.run(
            index, "SELECT archived || coalesce(name, '') FROM threads WHERE id = ?", ref.id());
  }

  @Override
  public void breakStore() throws IOException {
    Files.writeString(index, "not a database ".repeat(100));
  }

  @Override
  public FakeProgram program() {
    return program;
  }

  static Path compress(Path plain) throws IOException {
    Path packed = Path.of(plain + ".zst");
    try (OutputStream out = new ZstdOutputStream(Files.newOutputStream(packed))) {
      Files.copy(plain, out);
    }
    Files.delete(plain);
    return packed;
  }

  static List<Path> rollouts(Path home, String id) throws IOException {
    try (Stream<Path> files = Files.walk(home)) {
      return files
          .filter(file -> file.getFileName().toString().matches("rollout-.*" + id + ".*"))
          .sorted()
          .toList();
    }
  }
}
