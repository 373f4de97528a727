package dev.sessioncontrol.claudecode;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A generated Claude Code home, with a script for {@code node} that acts as if it ran the SDK. */
final class FakeClaude implements SafetyFixture {
  static final String CWD = "/work/my app-日本";
  static final String TIME = "2026-01-02T03:04:05.000Z";

  private static final String NODE =
      """
      #!/bin/sh
      bin=${0%/*}
      echo $$ >> "$bin/pids"
      while IFS= read -r line; do
        id=${line#*\\"id\\":}; id=${id%%,*}
        method=${line#*\\"method\\":\\"}; method=${method%%\\"*}
        session=${line#*\\"params\\":[\\"}; title=${session#*,}; session=${session%%\\"*}
        at=$CLAUDE_CONFIG_DIR/projects/-work/$session
        fault=
        [ $method = ready ] || read -r fault < "$bin/fault"
        case $fault:$method in
          FLOODS:*) exec yes ;;
          HANGS:* | CLAIMS_SUCCESS:*) ;;
          FAILS_HALFWAY:*)
            rm "$at.jsonl"
            echo '{"id":'$id',"error":{"message":"EBUSY"}}'
            continue ;;
          *:deleteSession) rm -rf "$at.jsonl" "$at" ;;
          *:renameSession)
            printf '{"type":"custom-title","customTitle":%s,"sessionId":"%s"}\\n' \\
              "${title%]\\}}" $session >> "$at.jsonl" ;;
          *archiveSession)
            [ $method = archiveSession ] && flag=true || flag=false
            mkdir -p "$at"
            echo '{"archived":'$flag',"at":"2026-06-01T00:00:00Z"}' > "$at/archived.json" ;;
        esac
        case $fault in HANGS | LOSES_REPLY) exec sleep 600 ;; esac
        echo '{"id":'$id',"result":{}}'
      done
      """;

  final Path home;
  final Path project;
  final Path bin;
  final Path sdk;
  final Map<String, String> environment = new HashMap<>();
  private int created;

  FakeClaude(Path folder) throws IOException {
    home = folder.resolve(".claude");
    project = home.resolve("projects/-work");
    bin = Files.createDirectories(folder.resolve("prefix/bin"));
    sdk = folder.resolve("prefix/lib/node_modules/@anthropic-ai/claude-agent-sdk");
    write(sdk.resolve("sdk.mjs"), "");
    write(sdk.resolve("package.json"), "{\"version\":\"0.3.1\"}");
    environment.putAll(Map.of("HOME", folder.toString(), "PATH", bin + ":/usr/bin:/bin"));
    install("node", NODE);
    install("claude", "#!/bin/sh\necho '2.1.358 (Claude Code)'\n");
    behave();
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

  void install(String name, String script) throws IOException {
    Files.setPosixFilePermissions(
        write(bin.resolve(name), script), PosixFilePermissions.fromString("rwx------"));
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

  List<String> helpersStarted() throws IOException {
    return Files.exists(bin.resolve("pids")) ? Files.readAllLines(bin.resolve("pids")) : List.of();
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
  public Set<DoorFault> faults() {
    return EnumSet.allOf(DoorFault.class);
  }

  @Override
  public void misbehave(DoorFault fault) throws IOException {
    write(bin.resolve("fault"), fault + "\n");
  }

  @Override
  public void behave() throws IOException {
    write(bin.resolve("fault"), "\n");
  }

  @Override
  public List<ProcessHandle> doorProcesses() throws IOException {
    return helpersStarted().stream()
        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
        .toList();
  }

  private static String text(Path file) throws IOException {
    return Files.exists(file) ? Files.readString(file) : "";
  }
}
