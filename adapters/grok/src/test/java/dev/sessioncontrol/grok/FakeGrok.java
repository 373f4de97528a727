package dev.sessioncontrol.grok;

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
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/** A store in Grok's format, and a shell script that deletes and renames as Grok does. */
final class FakeGrok implements SafetyFixture {
  private static final String SCRIPT =
      """
      #!/bin/sh
      [ "$1" = --version ] && exec cat "${0%/*}/version"
      fault=$(cat "${0%/*}/fault" 2>/dev/null)
      if [ "$1" = sessions ]; then
        folder=$GROK_HOME/sessions/%2Fwork/$4
        case $fault in
          CLAIMS_SUCCESS) ;;
          FAILS_HALFWAY) rm "$folder/updates.jsonl"; echo 'disk on fire' >&2; exit 1 ;;
          HANGS) exec sleep 60 ;;
          FLOODS) exec yes ;;
          LOSES_REPLY) rm -r "$folder"; exec sleep 60 ;;
          KEEPS_FILES) rm "$folder/summary.json" ;;
          *) rm -r "$folder" ;;
        esac
        exit
      fi
      read -r request
      echo '{"id":1,"result":{}}'
      read -r request
      id=${request#*\\"sessionId\\":\\"}
      id=${id%%\\"*}
      title=${request#*\\"title\\":}
      [ -n "$fault" ] || printf '{"info":{"id":"%s"},"updated_at":"2026-03-01T12:00:00Z","title_is_manual":true,"generated_title":%s' \\
        "$id" "${title%?}" > "$GROK_HOME/sessions/%2Fwork/$id/summary.json"
      echo '{"id":2,"result":{"success":true}}'
      """;

  final Path home;
  final Path sessions;
  final Path bin;
  final Map<String, String> environment = new HashMap<>();

  FakeGrok(Path folder) throws IOException {
    home = folder.resolve(".grok");
    sessions = home.resolve("sessions");
    bin = Files.createDirectories(folder.resolve("bin"));
    Files.setPosixFilePermissions(
        Files.writeString(bin.resolve("grok"), SCRIPT),
        PosixFilePermissions.fromString("rwx------"));
    Files.writeString(bin.resolve("version"), "grok 1.0.41 (4220f3b224a6)\n");
    environment.put("HOME", folder.toString());
    environment.put("PATH", bin + ":/usr/bin:/bin");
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
  public Set<DoorFault> faults() {
    return EnumSet.allOf(DoorFault.class);
  }

  @Override
  public void misbehave(DoorFault fault) throws IOException {
    Files.writeString(bin.resolve("fault"), fault.name());
  }

  @Override
  public void behave() throws IOException {
    Files.delete(bin.resolve("fault"));
  }
}
