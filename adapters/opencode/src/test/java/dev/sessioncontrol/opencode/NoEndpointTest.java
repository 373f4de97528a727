package dev.sessioncontrol.opencode;

import static dev.sessioncontrol.support.fixtures.Calls.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteConfig;

/** With no server given: finding the database, and a private server that will not start. */
class NoEndpointTest {
  private static final SessionRef SESSION = SessionRef.of(HarnessId.OPENCODE, "ses_1");

  private final Map<String, String> environment = new HashMap<>();
  @TempDir Path home;
  private FakeProgram program;

  @AfterEach
  void closeProgram() {
    if (program != null) {
      program.close();
    }
  }

  private LocalSessionControl.Builder builder() {
    environment.putAll(Map.of("HOME", home.toString(), "PATH", home.toString()));
    return LocalSessionControl.builder().environment(environment);
  }

  /** Creates a database with only the columns that every version has, titled with its own path. */
  private void database(String path) throws Exception {
    Path file = home.resolve(path);
    Files.createDirectories(file.getParent());
    try (Connection connection = new SQLiteConfig().createConnection("jdbc:sqlite:" + file);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          "CREATE TABLE session (id, parent_id, directory, title, time_created, time_updated);"
              + "CREATE TABLE message (id, session_id, time_created, data);"
              + "INSERT INTO session VALUES ('ses_1', NULL, '/work', '"
              + path
              + "', 1, 2)");
    }
  }

  private void install(FakeProgram.Behaviour behaviour) throws Exception {
    database(".local/share/opencode/opencode.db");
    program = new FakeProgram(home.resolve("opencode"), "1.19.5", behaviour);
  }

  private static List<String> titles(LocalSessionControl.Builder builder) {
    try (SessionControl control = builder.build()) {
      return control.stream(SessionQuery.builder().build())
          .map(row -> row.title().orElseThrow())
          .toList();
    }
  }

  @Test
  void theDatabaseIsFoundByOpenCodesRules() throws Exception {
    for (String path :
        List.of(
            ".local/share/opencode/opencode-stable.db",
            "xdg/opencode/opencode.db",
            "xdg/opencode/other.db",
            "absolute.db")) {
      database(path);
    }

    assertThat(titles(builder())).containsExactly(".local/share/opencode/opencode-stable.db");
    environment.put("XDG_DATA_HOME", home.resolve("xdg").toString());
    assertThat(titles(builder())).containsExactly("xdg/opencode/opencode.db");
    environment.put("OPENCODE_DB", "other.db");
    assertThat(titles(builder())).containsExactly("xdg/opencode/other.db");
    environment.put("OPENCODE_DB", home.resolve("absolute.db").toString());
    assertThat(titles(builder())).containsExactly("absolute.db");
    environment.put("OPENCODE_DB", ":memory:");
    assertThat(titles(builder())).isEmpty();
    assertThat(titles(builder().home(HarnessId.OPENCODE, home.resolve("xdg/opencode"))))
        .containsExactly("xdg/opencode/opencode.db");
  }

  @Test
  void aLauncherThatFindsTheProgramThroughTheDataFolderStillWorks() throws Exception {
    install(run -> run.exit(1));
    Files.writeString(home.resolve(".local/share/installed"), "");
    program.onVersion(
        run -> {
          String data =
              run.environment()
                  .getOrDefault("XDG_DATA_HOME", run.environment().get("HOME") + "/.local/share");
          if (Files.notExists(Path.of(data, "installed"))) {
            run.fail(2, "opencode is not installed in " + data);
          }
          run.print("1.19.5");
        });

    try (SessionControl control = builder().build()) {
      assertThat(control.resumeCommand(SESSION).program()).isEqualTo(program.path().toString());
    }
  }

  @Test
  void twoChannelsDatabasesAreNotChosenBetween() throws Exception {
    database(".local/share/opencode/opencode-a.db");
    database(".local/share/opencode/opencode-b.db");

    assertThatThrownBy(() -> titles(builder()))
        .hasMessageContainingAll("opencode-a.db", "OPENCODE_DB");
  }

  @Test
  void withNoProgramOrNoPrivateServersTheErrorNamesBaseUrl() throws Exception {
    try (SessionControl control = builder().build()) {
      assertThat(failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> control.delete(SESSION)))
          .hasMessageContainingAll("baseUrl", "not on the PATH");
    }
    install(run -> run.exit(1));
    try (SessionControl control = builder().privateServers(false).build()) {
      assertThat(failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> control.delete(SESSION)))
          .hasMessageContainingAll("baseUrl", "turned off");
    }
  }

  @Test
  void thePrivateServerIsOnLoopbackWithAPasswordThatIsInNoArgument() throws Exception {
    install(run -> run.fail(0, "ServeError " + run.environment().get("OPENCODE_SERVER_PASSWORD")));

    try (SessionControl control = builder().build()) {
      control.plan(SessionVerb.DELETE, SessionMutation.of(SESSION));
      assertThat(program.runs()).as("a plan starts no server").isEmpty();
      assertThat(failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.delete(SESSION)))
          .hasMessageContaining("ServeError ***");
    }

    FakeRun server = program.runs().get(0);
    assertThat(String.join(" ", server.arguments()))
        .matches("serve --pure --hostname 127.0.0.1 --port [1-9]\\d+");
    assertThat(server.environment().get("OPENCODE_SERVER_PASSWORD")).matches("[0-9a-f]{48}");
    assertThat(Path.of(server.environment().get("OPENCODE_DB")))
        .endsWithRaw(Path.of("opencode/opencode.db"));
  }

  @Test
  void aPrivateServerThatNeverGetsReadyIsSentNothingAndIsEnded() throws Exception {
    install(FakeRun::hang);

    try (SessionControl control = builder().build()) {
      control.plan(SessionVerb.DELETE, SessionMutation.of(SESSION));
      SessionMutation hurried =
          SessionMutation.builder(SESSION).timeout(Duration.ofMillis(500)).build();
      failure(Reason.TIMED_OUT, Effect.NONE, () -> control.mutate(SessionVerb.DELETE, hurried));
    }

    assertThat(ProcessHandle.current().descendants()).isEmpty();
  }
}
