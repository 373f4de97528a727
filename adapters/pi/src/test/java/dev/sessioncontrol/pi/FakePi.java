package dev.sessioncontrol.pi;

import static java.nio.file.StandardOpenOption.APPEND;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** A store in pi's format, and a shell script that renames as pi's RPC mode does. */
final class FakePi implements SafetyFixture {
  static final Instant START = Instant.parse("2026-03-01T10:00:00Z");

  private static final String SCRIPT =
      """
      #!/bin/sh
      [ "$1" = --version ] && echo 1.2.3 && exit
      for file; do :; done
      fault=$(cat "${0%/*}/fault" 2>/dev/null)
      id=${file##*_}
      read -r request
      echo '{"id":"1","type":"response","success":true,"data":{"sessionId":"'"${id%.jsonl}"'"}}'
      read -r request || exit
      name() { printf '{"type":"session_info","name":%s\\n' "$1" >> "$file"; }
      case $fault in
        CLAIMS_SUCCESS) ;;
        FAILS_HALFWAY) name '"half"}'; echo '{"id":"2","success":false,"error":"disk full"}'; exit ;;
        HANGS) read -r never; exit ;;
        FLOODS) exec yes ;;
        LOSES_REPLY) name "${request#*\\"name\\":}"; exit ;;
        *) name "${request#*\\"name\\":}" ;;
      esac
      echo '{"type":"session_info_changed"}'
      echo '{"id":"2","type":"response","success":true}'
      """;

  final Path home;
  final Path sessions;
  final Path program;
  final Map<String, String> environment = new HashMap<>();

  FakePi(Path folder) throws IOException {
    home = folder;
    sessions = folder.resolve(".pi/agent/sessions");
    program =
        Files.writeString(Files.createDirectories(folder.resolve("bin")).resolve("pi"), SCRIPT);
    Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
    environment.put("HOME", folder.toString());
    environment.put("PATH", program.getParent() + ":/usr/bin:/bin");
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
  public Set<DoorFault> faults() {
    return EnumSet.allOf(DoorFault.class);
  }

  @Override
  public void misbehave(DoorFault fault) throws IOException {
    Files.writeString(program.resolveSibling("fault"), fault.name());
  }

  @Override
  public void behave() throws IOException {
    Files.delete(program.resolveSibling("fault"));
  }
}
