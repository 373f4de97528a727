package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.JsonAssertions.assertHolds;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.nativestore.NativeMessage;
import dev.sessioncontrol.nativestore.NativeStore;
import dev.sessioncontrol.remote.RemoteSessionControl;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each build's CLI as the client of the other's server, since hosts are not upgraded at once. Both
 * read one hosts file, which has every key that the release knows.
 */
@ParameterizedClass(name = "the client of {0}, over {1}")
@CsvSource({
  "RELEASED, stdio",
  "RELEASED, socket",
  "RELEASED, http",
  "TODAY, stdio",
  "TODAY, socket",
  "TODAY, http"
})
class ReleasedWireCheck {
  private static final String TOKEN = "made-up-token-0123456789";
  private static final String TITLE = "Café 日本 \"1\"";
  private static final Instant LAST_USED = Instant.parse("2026-01-02T03:04:05.678Z");

  private final Build client;
  private final String transport;
  private Lab desk;
  private Lab host;
  private Path store;
  private Process server;
  private RemoteSessionControl.Builder remote;

  ReleasedWireCheck(Build client, String transport) {
    this.client = client;
    this.transport = transport;
  }

  @Test
  void readsPlansChangesAndFails(@TempDir Path folder) throws Exception {
    desk = new Lab(folder.resolve("desk"));
    host = new Lab(folder.resolve("host"));
    fillTheStore();
    serve();

    listsByPages();
    showsDoors();
    readsATranscript();
    if (client == Build.TODAY) {
      isRefusedEveryCopy();
    }
    plansAndChanges();
    deletesABatchAsPlanned();
    isRefusedWithTheReason();
  }

  @AfterEach
  void stopTheServer() {
    if (server != null) {
      Lab.stop(server);
    }
  }

  private void fillTheStore() throws Exception {
    NativeStore own = NativeStore.atDefault(host.environment);
    store = own.folder();
    own.save("a", TITLE, List.of(NativeMessage.user("é\n🙂"), NativeMessage.assistant("done")));
    own.save("b", "Second", List.of());
    own.save("c", "Third", List.of());
    Instant time = LAST_USED;
    for (String name : List.of("a", "b", "c")) {
      Files.setLastModifiedTime(store.resolve(name + ".jsonl"), FileTime.from(time));
      time = time.minusSeconds(1);
    }
    // With a journal nobody can tell whether it is in use, so its plans and outcomes warn.
    Files.createFile(store.resolve("c.journal.jsonl"));
    host.environment.put("SESSION_CONTROL_SUPERCODE_BIN", "/bin/true");
  }

  private void serve() throws Exception {
    Path socket = desk.home.resolve("s");
    String url = "http://127.0.0.1:1";
    if (!transport.equals("stdio")) {
      Path console = host.home.resolve("console");
      host.environment.put("SESSION_CONTROL_TOKEN", TOKEN);
      List<String> command =
          Build.java(
              host,
              "-jar",
              client.other().jar().toString(),
              "serve",
              "--socket",
              socket.toString(),
              "--http",
              "127.0.0.1:0");
      server =
          host.process(command).redirectErrorStream(true).redirectOutput(console.toFile()).start();
      Lab.await(
          "the server", () -> Files.readString(console).matches("(.*\n){2}") || !server.isAlive());
      url = Files.readAllLines(console).get(1).substring("Listening on ".length());
    }
    Stream<String> onTheHost = host.environment.entrySet().stream().map(Object::toString);
    List<String> command =
        Stream.of(
                Stream.of("/usr/bin/env", "-i"),
                onTheHost,
                Build.java(host, "-jar", client.other().jar().toString(), "serve", "--stdio")
                    .stream())
            .flatMap(words -> words)
            .toList();
    remote =
        switch (transport) {
          case "stdio" -> RemoteSessionControl.overCommand(command, Map.of());
          case "socket" -> RemoteSessionControl.overSocket(socket);
          default -> RemoteSessionControl.overHttp(URI.create(url), TOKEN);
        };

    Path settings = Files.createDirectories(desk.home.resolve(".config/session-control"));
    Files.writeString(settings.resolve("token"), TOKEN + "\n");
    desk.environment.put("WRONG_TOKEN", "another-" + TOKEN);
    List<Map<String, Object>> hosts =
        List.of(
            Map.of("name", "stdio", "command", command, "terminal", List.of("ssh", "-t", "build")),
            Map.of("name", "socket", "socket", "~/s", "timeout_ms", 90_000),
            Map.of("name", "http", "url", url, "token_file", "token"),
            Map.of("name", "stranger", "url", url, "token_env", "WRONG_TOKEN"));
    Lab.JSON.writeValue(
        settings.resolve("hosts.json").toFile(), Map.of("version", 1, "hosts", hosts));
  }

  private Lab.Run run(String... arguments) throws Exception {
    return client.run(
        desk,
        Stream.concat(Stream.of(arguments), Stream.of("--host", transport)).toArray(String[]::new));
  }

  private JsonNode json(String... arguments) throws Exception {
    return run(arguments).succeeded().json();
  }

  private void listsByPages() throws Exception {
    JsonNode first = json("list", "--harness", "supercode", "--limit", "2");
    assertHolds(
        first,
        Map.of(
            "sessions",
            List.of(
                Map.of(
                    "harness",
                    "supercode",
                    "id",
                    "a",
                    "title",
                    TITLE,
                    "archived",
                    false,
                    "updated_at",
                    LAST_USED.toString()),
                Map.of("id", "b", "title", "Second"))));

    JsonNode last =
        json(
            "list",
            "--harness",
            "supercode",
            "--limit",
            "2",
            "--cursor",
            first.path("next_cursor").asText());
    assertHolds(last, "{sessions: [{id: 'c'}]}");
    assertThat(last.has("next_cursor")).isFalse();
  }

  private void showsDoors() throws Exception {
    JsonNode harnesses = json("doors").path("harnesses");
    assertThat(harnesses.findValuesAsText("harness"))
        .contains("codex", "opencode", "claude-code", "hermes");
    assertThat(harnesses)
        .filteredOn(harness -> harness.path("harness").asText().equals("supercode"))
        .singleElement()
        .satisfies(
            own -> {
              assertThat(own.path("store").asText()).isEqualTo(store.toString());
              assertThat(own.path("verbs"))
                  .extracting(
                      verb ->
                          verb.path("verb").asText() + verb.path("doors") + verb.path("available"))
                  .contains("archive[\"STORE\"]true", "rename[\"STORE\"]true", "reset[]false");
            });
  }

  private void readsATranscript() throws Exception {
    assertHolds(
        json("show", "supercode", "a"),
        "{messages: [{role: 'assistant', text: 'done'}, {role: 'user', text: 'é\\n🙂'}]}");
    if (client == Build.TODAY) {
      assertThat(run("export", "supercode", "a").succeeded().lines())
          .map(line -> line.path("kind").asText() + line.at("/notice/code").asText())
          .containsExactly("", "contextunreadable", "user", "assistant");
    }
    assertThat(json("resume", "supercode", "a").path("shell_line").asText())
        .startsWith(transport.equals("stdio") ? "ssh -t build " : "")
        .contains("/bin/true resume " + store.resolve("a.jsonl"));
  }

  /** The release keeps no backup, so a trash must not come to be a delete there. */
  private void isRefusedEveryCopy() throws Exception {
    SessionRef a = SessionRef.of(HarnessId.SUPERCODE, "a");
    SessionMutation trash = SessionMutation.builder(a).keepBackup(true).build();
    try (SessionControl control = remote.build()) {
      Lab.failure(Reason.NO_DOOR, Effect.NONE, () -> control.fork(a));
      Lab.failure(
          Reason.NO_DOOR,
          Effect.NONE,
          () -> control.mutate(SessionVerb.RESTORE, SessionMutation.of(a)));
      Lab.failure(Reason.NO_DOOR, Effect.NONE, () -> control.backup(a));
      Lab.failure(Reason.NO_DOOR, Effect.NONE, control::backups);
      Lab.failure(Reason.NO_DOOR, Effect.NONE, () -> control.mutate(SessionVerb.DELETE, trash));
      assertThat(control.mutateAll(SessionVerb.DELETE, List.of(SessionMutation.of(a), trash)))
          .hasSize(2)
          .allMatch(result -> result.error().orElseThrow().reason() == Reason.NO_DOOR);
      assertThat(control.controlledVerbs(a.harness()))
          .contains(SessionVerb.DELETE)
          .doesNotContain(SessionVerb.FORK, SessionVerb.RESTORE);
      assertThat(control.harnesses())
          .isNotEmpty()
          .noneMatch(harness -> harness.availability(SessionVerb.FORK).isAvailable());
    }
    assertThat(store.resolve("a.jsonl")).exists();
  }

  private void plansAndChanges() throws Exception {
    JsonNode plan = json("delete", "supercode", "c", "--dry-run");
    assertHolds(
        plan,
        "{verb: 'delete', session: 'c', door: 'STORE', changes: true, reversible: false, activity:"
            + " 'UNKNOWN', row: {title: 'Third'}}");
    assertThat(plan.path("warnings")).isNotEmpty();
    assertThat(store.resolve("c.jsonl")).exists();

    assertHolds(
        json("rename", "supercode", "b", TITLE),
        Map.of("changed", true, "row", Map.of("title", TITLE)));
    assertHolds(
        json("archive", "supercode", "b"),
        "{verb: 'archive', changed: true, archived: true, proof: {source: 'STORE'}}");
    assertThat(
            Lab.parse(Files.readString(store.resolve("archived/b.meta.json")))
                .path("title")
                .asText())
        .isEqualTo(TITLE);
  }

  /** A delete sends each plan back as it understood it, and one item of this batch fails. */
  private void deletesABatchAsPlanned() throws Exception {
    Lab.Run batch = run("delete", "supercode", "b", "absent", "c", "--yes");

    assertThat(batch.exitCode()).as(batch.err()).isEqualTo(2);
    assertHolds(
        Lab.JSON.valueToTree(
            batch.lines().stream()
                .sorted(Comparator.comparing(line -> line.path("session").asText()))
                .toList()),
        "[{session: 'absent', error: {reason: 'NOT_FOUND', effect: 'NONE'}}, {session: 'b',"
            + " deleted: true}, {session: 'c', deleted: true}]");
    assertThat(store.resolve("archived")).isEmptyDirectory();
    assertThat(store)
        .isDirectoryNotContaining("glob:**/c.*")
        .isDirectoryContaining("glob:**/a.jsonl");
  }

  private void isRefusedWithTheReason() throws Exception {
    Lab.Run refused = run("reset", "supercode", "a", "--yes");
    assertThat(refused.exitCode()).isEqualTo(3);
    assertHolds(refused.json(), "{error: {reason: 'NO_DOOR', effect: 'NONE'}}");

    if (transport.equals("http")) {
      assertHolds(
          client.run(desk, "archive", "supercode", "a", "--host", "stranger").json(),
          "{error: {reason: 'UNAUTHORIZED', effect: 'NONE'}}");
    }
  }
}
