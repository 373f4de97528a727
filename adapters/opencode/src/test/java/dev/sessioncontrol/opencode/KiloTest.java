package dev.sessioncontrol.opencode;

import static dev.sessioncontrol.opencode.StoredMessages.text;
import static dev.sessioncontrol.support.fixtures.Calls.failure;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import dev.sessioncontrol.testkit.fixtures.Links;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where Kilo differs from OpenCode, and that the two are kept apart. */
class KiloTest {
  private static final SessionRef SESSION = SessionRef.of(HarnessId.KILO, "ses_1");

  private final Map<String, String> environment = new HashMap<>();
  private final Path home;
  private final Path data;
  @AutoClose private final StoredMessages store;
  @AutoClose private final FakeProgram program;

  KiloTest(@TempDir Path folder) throws Exception {
    home = folder.toRealPath();
    data = Files.createDirectories(home.resolve(".local/share/kilo"));
    environment.putAll(Map.of("HOME", home.toString(), "PATH", home.toString()));
    store = new StoredMessages(data.resolve("kilo.db"), "session", home);
    store.sql("UPDATE session SET directory = ?", home.toString());
    store.classic("msg_1", "'role':'user'", text("one"));
    store.classic("msg_2", "'role':'assistant'", text("two"));
    program = new FakeProgram(home.resolve("kilo"), "7.7.9", run -> run.fail(1, "bad config"));
  }

  private LocalSessionControl.Builder builder() {
    return LocalSessionControl.builder().environment(environment);
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(data.resolve(path).getParent());
    Files.writeString(data.resolve(path), text);
  }

  private void assertRefused(Reason reason, String words, Executable call) {
    assertThat(failure(reason, Effect.NONE, call).getMessage())
        .contains(words)
        .doesNotContainIgnoringCase("opencode");
  }

  private static List<String> notices(SessionControl control, SessionRef session) {
    return control.plan(SessionVerb.DELETE, SessionMutation.of(session)).notices().stream()
        .map(Notice::message)
        .toList();
  }

  @Test
  void eachListsItsOwnStoreByItsOwnVariable() throws Exception {
    try (StoredMessages other = new StoredMessages(home, "session")) {
      other.sql("UPDATE session SET id = 'ses_other'");
    }
    environment.put("OPENCODE_DB", home.resolve("opencode.db").toString());

    try (SessionControl control = builder().build()) {
      assertThat(control.list(SessionQuery.builder().build()).sessions())
          .extracting(SessionRow::ref)
          .containsExactlyInAnyOrder(SESSION, SessionRef.of(HarnessId.OPENCODE, "ses_other"));
    }
  }

  @Test
  void neitherTakesTheOthersDatabaseThoughItIsConfigured() throws Exception {
    Path kilos = data.resolve("kilo.db");
    Path link =
        Links.create(home.resolve("link.db"), Files.copy(kilos, home.resolve("opencode.db")));
    markAsKilos();
    Path renamed = Files.copy(kilos, home.resolve("renamed.db"));

    for (Path file : List.of(kilos, renamed)) {
      try (SessionControl control =
          builder().home(HarnessId.OPENCODE, file).home(HarnessId.KILO, link).build()) {
        assertRefused(Reason.STORE_UNREADABLE, "KILO_DB", () -> control.delete(SESSION));
        assertThat(
                failure(
                    Reason.STORE_UNREADABLE,
                    Effect.NONE,
                    () -> control.find(StoredMessages.SESSION)))
            .hasMessageContaining("another program's database");
      }
    }
    assertThat(program.runs()).isEmpty();
  }

  private void markAsKilos() throws Exception {
    store.sql("CREATE TABLE kilo_board (root_session_id)");
    store.sql("ALTER TABLE session ADD version DEFAULT '7.7.9'");
  }

  @Test
  void openCodeKeepsItsStoreWhateverItsNameAndThoughKiloHasOpenedIt() throws Exception {
    Path file = data.resolve("kilo.db");
    assertOpenCodeLists(file, 1);

    markAsKilos();
    assertOpenCodeLists(Files.copy(file, home.resolve("opencode.db")), 1);
    store.sql("INSERT INTO session (id, time_updated, version) VALUES ('ses_2', 3, '1.19.5')");
    assertOpenCodeLists(file, 2);
    store.sql("UPDATE session SET version = 'local' WHERE id = 'ses_2'");
    assertOpenCodeLists(file, 2);
    store.sql("DELETE FROM session");
    assertOpenCodeLists(file, 0);
  }

  private void assertOpenCodeLists(Path database, int sessions) {
    try (SessionControl control =
        builder().adapters(new OpenCodeAdapter()).home(HarnessId.OPENCODE, database).build()) {
      SessionPage page = control.list(SessionQuery.builder().build());
      assertThat(page.problems()).isEmpty();
      assertThat(page.sessions()).hasSize(sessions);
    }
  }

  @Test
  void aServerGetsOnlyItsOwnProductsPasswordAndMustBeThatProduct() throws Exception {
    environment.putAll(Map.of("OPENCODE_SERVER_PASSWORD", "one", "OPENCODE_PASSWORD", "two"));
    try (FakeOpenCode server =
        new FakeOpenCode(Files.createDirectory(home.resolve("server")), new KiloAdapter())) {
      SessionRef session = server.create("served");
      try (SessionControl control =
          builder().endpoint(HarnessId.KILO, server.url("127.0.0.1")).build()) {
        assertThat(notices(control, session)).anyMatch(notice -> notice.contains("cloud"));
      }
      assertThat(server.authorizations).containsOnly("null");

      server.authorizations.clear();
      environment.put("KILO_SERVER_PASSWORD", "three");
      try (SessionControl control =
          builder().endpoint(HarnessId.KILO, server.url("127.0.0.1")).build()) {
        server.version = "1.19.5";
        assertRefused(Reason.STORE_UNREADABLE, "is not Kilo 7", () -> control.delete(session));
        server.version = "8.0.0";
        assertRefused(
            Reason.STORE_UNREADABLE, "only with version 7", () -> control.delete(session));
        server.override = request -> FakeOpenCode.Answer.json(401, "{}");
        assertRefused(Reason.UNAUTHORIZED, "password", () -> control.delete(session));
      }
      assertThat(server.authorizations)
          .containsOnly(
              "Basic " + Base64.getEncoder().encodeToString("kilo:three".getBytes(UTF_8)));
    }
  }

  @Test
  void thePrivateServerHasKilosVariablesAlone() throws IOException {
    try (SessionControl control = builder().build()) {
      assertRefused(Reason.DOOR_FAILED, "Run `kilo`", () -> control.archive(SESSION));
      program.setVersion("8.0.0");
      assertRefused(Reason.NO_DOOR, "is Kilo 8.0.0", () -> control.resumeCommand(SESSION));
    }

    assertThat(program.runs().get(0).environment())
        .containsEntry("KILO_DB", data.resolve("kilo.db").toString())
        .containsEntry("KILO_SERVER_USERNAME", "kilo")
        .containsEntry("KILO_DISABLE_SESSION_INGEST", "1")
        .containsEntry("KILO_TELEMETRY_LEVEL", "off")
        .containsKey("KILO_SERVER_PASSWORD")
        .allSatisfy((name, value) -> assertThat(name).doesNotContain("OPENCODE"));
  }

  @Test
  void aResumeOnAnotherDatabaseJoinsNoDaemon() {
    try (SessionControl usual = builder().build();
        SessionControl moved = builder().home(HarnessId.KILO, data).build()) {
      assertThat(usual.resumeCommand(SESSION).environment()).isEmpty();
      assertThat(moved.resumeCommand(SESSION).environment())
          .containsOnlyKeys("KILO_DB", "KILO_NO_DAEMON");
    }
  }

  @Test
  void whatOutlivesADeleteIsNamed() throws Exception {
    write("storage/session_diff/ses_1.json", "[]");
    try (SessionControl control = builder().build()) {
      assertThat(notices(control, SESSION)).isEmpty();

      write("storage/session_share/ses_1.json", "{}");
      write("storage/session_diff/ses_1.json", "[{\"file\": \"a\"}]");
      write("session-export.db", "ses_1");
      write("memory/project-1/sessions/2026_ses_1_ab.md", "digest");

      assertThat(notices(control, SESSION))
          .zipSatisfy(
              List.of("cloud", "session_diff", "session-export.db", "2026_ses_1_ab.md"),
              (notice, words) -> assertThat(notice).contains("Kilo", words));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"wakeup", "cron"})
  void nothingIsStartedInAFolderThatHasAPromptScheduled(String kind) throws Exception {
    String task = Path.of("storage", kind, "ses_2", "task.json").toString();
    write(task, "{\"directory\": \"/elsewhere\"}");
    try (SessionControl control = builder().build()) {
      assertThat(notices(control, SESSION)).isEmpty();
      SessionBackup backup = control.backup(SESSION);
      write(task, Json.write(Json.object().put("directory", home.toString())));

      assertRefused(Reason.NO_DOOR, task, () -> control.delete(SESSION));
      assertRefused(Reason.NO_DOOR, task, () -> control.fork(SESSION));
      assertRefused(Reason.NO_DOOR, task, () -> control.newSession(HarnessId.KILO, home));
      for (String table : List.of("session", "message", "part")) {
        store.sql("DELETE FROM " + table);
      }
      assertRefused(Reason.NO_DOOR, task, () -> control.restore(backup));
    }
    assertThat(program.runs()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ses_1", "ses_child", "ses_grandchild"})
  void aForkThatWouldRewriteAMessageIsRefused(String named) throws Exception {
    String subagent = "INSERT INTO session VALUES (?, ?, ?, 'subagent', 1, 2, NULL, NULL)";
    store.sql(subagent, "ses_child", "ses_1", home.toString());
    store.sql(subagent, "ses_grandchild", "ses_child", home.toString());
    store.classic("msg_3", "'role':'user'", text("what is " + named + "?"));
    try (SessionControl control = builder().build()) {
      assertRefused(Reason.NO_DOOR, "would rewrite", () -> control.fork(SESSION));
      assertThat(
              control
                  .plan(SessionVerb.FORK, SessionMutation.builder(SESSION).upTo(2).build())
                  .changes())
          .isTrue();
    }
  }

  @Test
  void theCostOfASubagentIsNotCountedAgainForItsCaller() throws Exception {
    String step = "{'type':'step-finish','cost':0.25,'tokens':{'input':5}}";
    store.classic("msg_3", "'role':'assistant','cost':2.25", step);
    store.classic("msg_4", "'role':'assistant','cost':2", "{'type':'tool','tool':'task'}");
    try (SessionControl control = builder().build()) {
      assertThat(
              control.usage(SessionQuery.builder().build(), UsageReport.By.HARNESS).total().cost())
          .contains(new BigDecimal("0.25"));
    }
  }

  @Test
  void aBackupSaysThatItLacksTheBoard() throws Exception {
    store.sql("CREATE TABLE kilo_board_message AS SELECT 'ses_1' AS board_root_session_id");
    try (SessionControl control = builder().build()) {
      SessionMutation trash = SessionMutation.builder(SESSION).keepBackup(true).build();
      assertThat(control.plan(SessionVerb.DELETE, trash).notices().toString()).contains("board");
    }
  }
}
