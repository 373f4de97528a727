package dev.sessioncontrol.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.supervisor.HookType;
import dev.sessioncontrol.supervisor.Registration;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.Supervisor;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TerminalsCommandTest {
  private final Map<String, String> environment = new HashMap<>();
  private Supervisor supervisor;
  private SupervisedSession session;
  private boolean isTerminal;
  private String out;
  private String err;

  @BeforeEach
  void open(@TempDir Path home) {
    // With no PATH, no tmux is found.
    environment.put("HOME", home.toString());
    supervisor = Supervisor.builder(environment).build();
    session =
        supervisor.register(
            Registration.builder("demo")
                .name("agent")
                .projectPath(Path.of("/work/" + OnMemoryHarnesses.CONTROL + "app").toAbsolutePath())
                .build());
  }

  @AfterEach
  void close() {
    supervisor.close();
  }

  private int run(String... args) {
    ByteArrayOutputStream stdout = new ByteArrayOutputStream();
    ByteArrayOutputStream stderr = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(InputStream.nullInputStream(), stdout, stderr, UTF_8, isTerminal);
    int exitCode =
        new Cli(terminal, environment, LocalSessionControl::builder)
            .run(Stream.concat(Stream.of("terminals"), Stream.of(args)).toArray(String[]::new));
    out = stdout.toString(UTF_8);
    err = stderr.toString(UTF_8);
    return exitCode;
  }

  @Test
  void listsAsATableOrAsJson() {
    assertThat(run("list")).isZero();
    assertThat(out)
        .contains(
            "agent  starting  " + session.id() + "  " + Path.of("/work/ app").toAbsolutePath())
        .doesNotContain("PID");

    assertThat(run("list", "--json")).isZero();
    assertThat(out)
        .startsWith("{\"sessions\":[{\"id\":\"" + session.id())
        .contains("\"created_at\":\"" + session.createdAt())
        .doesNotContain("null");

    assertThat(run("list", "--project", "/elsewhere")).isZero();
    assertThat(err).contains("No sessions.");
  }

  @Test
  void onATerminalTheTablesFitAndShowTellsTheId() {
    String name = "a-long-name-".repeat(5);
    UUID id =
        supervisor
            .register(
                Registration.builder("demo")
                    .name(name)
                    .projectPath(Path.of("/deep".repeat(30), "end"))
                    .build())
            .id();
    supervisor.ingest(id, HookType.USER_PROMPT_SUBMIT, "{\"cwd\":\"" + "x".repeat(200) + "\"}");
    isTerminal = true;
    environment.putAll(Map.of("COLUMNS", "80", "LINES", "24"));

    for (List<String> words : List.of(List.of("list"), List.of("events"), List.of("show", name))) {
      assertThat(run(words.toArray(String[]::new))).isZero();
      assertThat(out.lines()).allSatisfy(line -> assertThat(Table.width(line)).isLessThan(81));
      assertThat(out).contains("a-long-name-");
    }
    assertThat(out).contains(Path.of("/deep/end").toString(), "ID: " + id);
  }

  @Test
  void sendTakesALineOrKeysAndRefusesBadOnesBeforeItLooksForThePane() {
    assertThat(run("send", "agent", "--key", "Down", "--text", "a", "--key", "Down")).isEqualTo(1);
    assertThat(err).contains("has no pane");
    assertThat(run("send", "agent", "--key", "Down", "--key", "Entr")).isEqualTo(2);
    assertThat(err).contains("'Entr' is not a key", "Enter");
    assertThat(run("send", "agent", "hello", "--key", "Enter")).isEqualTo(2);
    assertThat(run("send", "agent")).isEqualTo(2);
    assertThat(err).contains("--key");
  }

  @Test
  void pausesAndResumesByName() {
    assertThat(run("resume", "agent")).isEqualTo(1);
    assertThat(run("pause", "agent", "--summary", "half way")).isZero();
    assertThat(out).contains("paused", "Summary: half way");
    assertThat(run("resume", "agent")).isZero();
    assertThat(run("show", "agen")).isEqualTo(2);
  }

  @Test
  void deleteNeedsAYes() {
    assertThat(run("delete", "agent")).isEqualTo(2);
    assertThat(supervisor.list()).hasSize(1);

    assertThat(run("delete", "agent", "--yes")).isZero();
    assertThat(out).contains("No pane was ended");
    assertThat(supervisor.list()).isEmpty();
  }

  @Test
  void showsEventsAfterACursor() {
    supervisor.ingest(session.id(), HookType.SESSION_START, "{}");
    supervisor.ingest(session.id(), HookType.STOP, "{\"n\":1}");

    assertThat(run("events", "agent", "--cursor", "1", "--json")).isZero();
    assertThat(out)
        .contains("\"event\":\"Stop\"", "\"payload\":{\"n\":1}")
        .doesNotContain("SessionStart");
    assertThat(run("events")).isZero();
    assertThat(out).contains("SessionStart", "Stop");
  }

  @Test
  void saysWhatItCannotDo() {
    assertThat(run("launch", "opencode", "--", "--model", "m")).isEqualTo(3);
    assertThat(err).contains("opencode is not on the PATH");
    assertThat(run("send", "agent", "hello")).isEqualTo(1);
    assertThat(err).contains("nothing was typed");
    assertThat(run("reap")).isZero();
    assertThat(err).contains("could not be checked", "tmux is not on the PATH");
    assertThat(run("output", "agent", "--linse", "5")).isEqualTo(2);
    assertThat(err).contains("Did you mean --lines?");
    assertThat(run()).isEqualTo(2);
  }

  @Test
  void whoamiRefusesWhoeverHasNoAttestedLaunch() {
    assertThat(run("whoami")).isEqualTo(2);

    environment.putAll(
        supervisor.openTerminal("tab:1", Path.of("/work").toAbsolutePath()).environment());
    assertThat(run("whoami")).isEqualTo(1);
    assertThat(err).contains("no authority").doesNotContain("sclt_");
  }

  @Test
  void aLaunchTokenDoesNotDisturbTheOtherCommands() {
    environment.putAll(
        supervisor.openTerminal("tab:1", Path.of("/work").toAbsolutePath()).environment());
    OutputStream nowhere = OutputStream.nullOutputStream();
    Terminal terminal = new Terminal(InputStream.nullInputStream(), nowhere, nowhere, UTF_8, false);

    assertThat(new Cli(terminal, environment, LocalSessionControl::builder).run("list")).isZero();
  }
}
