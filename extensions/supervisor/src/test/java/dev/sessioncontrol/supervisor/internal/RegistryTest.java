package dev.sessioncontrol.supervisor.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.supervisor.PaneOutput;
import dev.sessioncontrol.supervisor.Registration;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.SupervisedSession.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RegistryTest extends OnFakeMachine {
  @Test
  void registeringAlwaysMakesANewStartingSession() {
    SupervisedSession first = register("same");
    SupervisedSession second = register("same");

    assertThat(first.id()).isNotEqualTo(second.id());
    assertThat(first.status()).isEqualTo(Status.STARTING);
    assertThat(supervisor.list()).containsExactly(first, second);
    assertThat(machine.panes).isEmpty();
    assertThat(failure(Reason.BAD_ARGUMENT, () -> supervisor.resolve("same")))
        .hasMessageContainingAll(first.id().toString(), second.id().toString());
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "a name cannot have a colon there")
  void theNameComesFromTheProjectsFolderOrElseFromTheId() {
    SupervisedSession bare = register(null);

    assertThat(bare.name()).isEqualTo("tm-" + bare.id().toString().substring(0, 8));
    assertThat(
            supervisor
                .register(
                    Registration.builder("demo").projectPath(Path.of("/a/my.app: 日本")).build())
                .name())
        .isEqualTo("tm-my-app--日本");
    assertThat(supervisor.resolve(bare.name())).isEqualTo(bare);
    failure(Reason.NOT_FOUND, () -> supervisor.resolve(bare.name().substring(0, 6)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "a.b",
        "a:b",
        "-t",
        "=a",
        "a;",
        "#{pid}",
        "a\nb",
        "a ",
        "00000000-0000-0000-0000-000000000000"
      })
  void aNameThatTmuxOrALookUpWouldMisreadIsRefused(String name) {
    failure(Reason.BAD_ARGUMENT, () -> Registration.builder("demo").name(name));
  }

  @Test
  @DisabledOnOs(
      value = OS.WINDOWS,
      disabledReason = "Wine makes no symbolic link, and Windows needs a privilege for one")
  void theListFilterComparesRealPaths() throws IOException {
    Path project = Files.createDirectory(folder.resolve("project"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), project);
    SupervisedSession inside =
        supervisor.register(Registration.builder("label").projectPath(link).build());
    supervisor.register(Registration.builder(project.toString()).build());

    assertThat(supervisor.list(project)).containsExactly(inside);
    assertThat(supervisor.list(folder)).isEmpty();
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "a launch is a script for sh, in tmux")
  void aLaunchIsActiveAndKnowsItsPid() {
    SupervisedSession session = launch("agent");

    assertThat(supervisor.get(session.id()))
        .isEqualTo(session)
        .returns(Status.ACTIVE, SupervisedSession::status);
    assertThat(session.pid()).contains(machine.panes.get(0).ref().pid());
    assertThat(machine.script)
        .endsWith(
            "exec /bin/sh --settings " + state.resolve("scripts-v1/claude-code-settings.json"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--settings mine.json", "--settings=mine.json", "-c --settings {}"})
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "a launch is a script for sh, in tmux")
  void besideTheCallersSettingsTheHooksComeAsAPlugin(String given) {
    List<String> arguments = List.of(given.split(" ", -1));

    supervisor.register(Registration.builder("demo").cwd(folder).arguments(arguments).build());

    Path plugin = state.resolve("scripts-v1");
    assertThat(machine.script)
        .endsWith("/bin/sh '--plugin-dir=" + plugin + "' " + ShellWords.join(arguments));
    assertThat(plugin.resolve(".claude-plugin/plugin.json")).exists();
  }

  @Test
  void aSecondLaunchInAProjectGetsANameOfItsOwn() {
    Registration request =
        Registration.builder("demo").projectPath(Path.of("/app")).cwd(folder).build();

    assertThat(supervisor.register(request).name()).isEqualTo("tm-app");
    assertThat(supervisor.register(request).name()).matches("tm-app-\\p{XDigit}{8}");
    failure(Reason.IN_USE, () -> launch("tm-app"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"panes", "create", "release"})
  void aFailedLaunchRegistersNothingAndKillsWhatItMade(String step) throws IOException {
    machine.failing.put(step, Reason.DOOR_FAILED);

    failure(Reason.DOOR_FAILED, () -> launch("agent"));

    assertThat(supervisor.list()).isEmpty();
    assertThat(machine.panes).isEmpty();
    assertThat(everythingStored()).doesNotContain("leases/");
  }

  @Test
  void whatCannotBeLaunchedIsNamedBeforeTmuxIsTouched() {
    Registration.Builder request = Registration.builder("demo").cwd(folder);

    failure(
        Reason.NOT_INSTALLED, () -> supervisor.register(request.harness(HarnessId.CODEX).build()));
    failure(
        Reason.UNKNOWN_HARNESS,
        () -> supervisor.register(request.harness(HarnessId.of("sh")).build()));
    assertThat(
            failure(
                Reason.BAD_ARGUMENT,
                () -> supervisor.register(request.cwd(folder.resolve("absent")).build())))
        .hasMessageContaining("not a folder");
    assertThat(machine.panes).isEmpty();
  }

  @Test
  void openCodesPluginIsAddedToTheUsersOwnConfig() {
    Registration request =
        Registration.builder("demo").cwd(folder).harness(HarnessId.OPENCODE).build();
    environment.put(
        "OPENCODE_CONFIG_CONTENT", "{\"model\": \"m\", // mine\r\n \"plugin\": [\"own\",]}");
    restart();
    supervisor.register(request);
    assertThat(machine.script)
        .contains(
            "{\"model\":\"m\",\"plugin\":[\"own\",\""
                + state.resolve("scripts-v1/opencode-plugin.js").toUri()
                + "\"]}");

    environment.put("OPENCODE_CONFIG_CONTENT", "{\"apiKey\": made-up-key");
    restart();
    assertThat(failure(Reason.BAD_ARGUMENT, () -> supervisor.register(request)))
        .hasMessageContaining("OPENCODE_CONFIG_CONTENT")
        .hasMessageNotContaining("made-up")
        .hasNoCause();
  }

  @Test
  void deleteDropsTheSessionEvenIfTmuxFails() {
    assertThat(supervisor.delete(launch("first").id())).isTrue();
    assertThat(machine.panes).isEmpty();

    UUID second = launch("second").id();
    machine.failing.put("kill", Reason.DOOR_FAILED);
    assertThat(supervisor.delete(second)).isFalse();
    assertThat(supervisor.list()).isEmpty();
    failure(Reason.NOT_FOUND, () -> supervisor.delete(second));
  }

  @Test
  void aNameNeverLeadsToAnotherSessionsPane() {
    launch("agent");
    UUID namesake = register("agent").id();

    failure(Reason.UNREACHABLE, () -> supervisor.command(namesake, "hello"));
    assertThat(supervisor.delete(namesake)).isFalse();
    assertThat(machine.panes).hasSize(1);
  }

  @Test
  void pauseIsBookkeepingAndResumeUndoesIt() {
    UUID id = launch("agent").id();

    SupervisedSession paused = supervisor.pause(id, "half way");
    assertThat(paused.status()).isEqualTo(Status.PAUSED);
    assertThat(paused.pauseSummary()).contains("half way");
    assertThat(paused.pausedAt()).isPresent();
    assertThat(machine.actions).isEmpty();

    SupervisedSession resumed = supervisor.resume(id);
    assertThat(resumed.status()).isEqualTo(Status.ACTIVE);
    assertThat(resumed.pauseSummary()).isEmpty();
    assertThat(resumed.pausedAt()).isEmpty();

    assertThat(failure(Reason.BLOCKED, () -> supervisor.resume(id)))
        .hasMessage("session not active: " + id + " (status: Active)");
    assertThat(supervisor.get(id)).isEqualTo(resumed);
  }

  @Test
  void theDefaultSummaryIsTheCondensedEndOfThePane() {
    UUID id = launch("agent").id();
    machine.screen =
        "🙂".repeat(600) + "\n╭───╮\n│ last   words " + machine.claim().token() + "\n\n";

    String summary = supervisor.pause(id, null).pauseSummary().orElseThrow();

    assertThat(summary).startsWith("🙂").endsWith("🙂 last words sclt_redacted");
    assertThat(summary.codePoints()).hasSize(500);
  }

  @Test
  void aCommandIsPastedAndEnteredAndChangesNoRecord() {
    SupervisedSession session = launch("agent");
    machine.screen = "answer\n";

    assertThat(supervisor.command(session.id(), "C-c").text()).isEqualTo("answer");

    assertThat(machine.actions).containsExactly("paste %1 C-c", "type %1 \r");
    assertThat(supervisor.list()).containsExactly(session);
  }

  @Test
  void aCommandThatWouldActAsKeysIsRefusedWithoutBeingRepeated() {
    UUID id = launch("agent").id();

    for (String line :
        List.of(
            "private\nb",
            "private\r",
            "private\t",
            "private\u0003",
            "private\u001b[201~",
            "private".repeat(10_000))) {
      assertThat(failure(Reason.BAD_ARGUMENT, () -> supervisor.command(id, line)))
          .hasMessageNotContaining("private");
    }
    assertThat(machine.actions).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "panes,DOOR_FAILED,NONE",
    "paste,DOOR_FAILED,NONE",
    "paste,TIMED_OUT,UNKNOWN",
    "type,DOOR_FAILED,PARTIAL",
    "capture,DOOR_FAILED,PARTIAL"
  })
  void aCommandFailsWhenTmuxDoesAndSaysHowFarItGot(String step, Reason reason, Effect effect) {
    UUID id = launch("agent").id();
    machine.failing.put(step, reason);

    assertThat(failure(reason, () -> supervisor.command(id, "hello")).effect()).isEqualTo(effect);
  }

  @Test
  void outputIsEmptyWithNoPaneAndAnErrorWhenTmuxCannotTell() {
    UUID id = register("agent").id();

    assertThat(supervisor.output(id, 50))
        .returns("", PaneOutput::text)
        .returns(Optional.empty(), PaneOutput::inputBox);
    failure(Reason.BAD_ARGUMENT, () -> supervisor.output(id, 0));
    machine.failing.put("panes", Reason.TIMED_OUT);
    failure(Reason.TIMED_OUT, () -> supervisor.output(id, 50));
  }

  @Test
  void aPidOverwritesTheEarlierOne() {
    UUID id = register("agent").id();
    supervisor.setPid(id, 1);

    assertThat(supervisor.setPid(id, 4_294_967_295L).pid()).contains(4_294_967_295L);
    failure(Reason.BAD_ARGUMENT, () -> supervisor.setPid(id, 4_294_967_296L));
    failure(Reason.BAD_ARGUMENT, () -> supervisor.setPid(id, -1));
  }
}
