package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * The everyday jobs, typed into a shell on a terminal of 80 by 24, in a home of several hundred
 * conversations. An id is typed as the screen showed it.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CliJobsIT {
  private static final int EACH = 150;
  private static final Pattern SHOWN_ID = Pattern.compile("\\b\\p{XDigit}{8}[-\\p{XDigit}]*");

  private BusyHome home;
  private Lab lab;
  private SessionRef quince;
  private SessionRef medlar;
  private SessionRef ofOldBranch;
  private SessionRef ofOldClone;
  private Screen screen;

  @BeforeAll
  void fillTheHome(@TempDir Path folder) throws Exception {
    home = new BusyHome(folder);
    lab = home.lab;
    home.codex.trust(lab.project);
    home.addCodex(lab.project, "Speed up the build");
    quince = home.addCodex(lab.project, "Why does the quince test fail");
    medlar = home.addClaude(lab.project, "Ripen the medlar");
    for (int n = 0; n < EACH; n++) {
      Path project =
          n % 5 == 0 ? lab.project : Files.createDirectories(lab.home.resolve("app" + n % 5));
      home.addCodex(project, "Fix bug " + n);
      home.addClaude(project, "Review change " + n);
    }
    home.addClaude(
        Files.createDirectory(lab.home.resolve("hoard")),
        "Read this log " + "line ".repeat(100_000));
    ofOldBranch = home.addCodex(lab.home.resolve("old-branch"), "Try the damson");
    ofOldClone = home.addClaude(lab.home.resolve("old-clone"), "Try the greengage");
    home.index();

    Path bin = Files.createDirectory(folder.resolve("bin"));
    Path launcher =
        Files.writeString(
            bin.resolve("session-control"),
            "#!/bin/sh\nexec " + ShellWords.join(lab.cliCommand("--timeout", "2m")) + " \"$@\"\n");
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    lab.putFirstOnPath(bin);
    lab.environment.put("PAGER", "cat");
  }

  @BeforeEach
  void openATerminal() throws Exception {
    screen = new Screen(lab, "PS1='[exit $?] ' sh -i", 80, 24);
    screen.await("[exit 0]");
  }

  @AfterEach
  void closeTheTerminal() {
    screen.close();
  }

  @AfterAll
  void close() {
    home.close();
  }

  @Test
  void findOneByAPhraseReadItExportItAndResumeIt() throws Exception {
    String id = shownIdOf(quince, run("session-control search 'quince test'"));

    assertThat(run("session-control show " + id))
        .containsSubsequence("Why does the quince test fail", "ok");

    run("session-control export " + id + " -o quince.md");
    assertThat(lab.project.resolve("quince.md"))
        .content()
        .contains("Why does the quince test fail");

    // Codex takes the option, and so the words have not come after a -- of its own command.
    enter("session-control resume " + id + " -- --model another-model");
    awaitHarnessWith(quince.id() + " --model another-model");
  }

  @Test
  void pickOneOfThisFolderAndHaveTheTerminalBackOnEveryWayOut() throws Exception {
    run("stty -g > before");

    enter("session-control resume");
    assertThat(awaitPrompt("Esc to quit")).contains("Speed up the build");
    screen.press("C-c");
    awaitExit(1);
    run("stty -g | cmp before -");

    enter("session-control resume");
    awaitPrompt("Esc to quit");
    screen
        .processes()
        .filter(each -> commandOf(each).contains("-jar"))
        .forEach(ProcessHandle::destroy);
    awaitExit(143);
    run("stty -g | cmp before -");

    enter("session-control resume");
    awaitPrompt("Esc to quit");
    screen.type("QUINCE");
    screen.await("one row", shown -> shown.contains("\n1 of ") && !shown.contains("Speed up"));
    screen.press("Enter");
    awaitHarnessWith("resume -- " + quince.id());
  }

  @Test
  void carryOnInAnotherFolderWithWordsForTheHarness() throws Exception {
    home.claude.model.answer = "It is bletted.";

    assertThat(
            run(
                "session-control resume claude "
                    + medlar.id().substring(0, 8)
                    + " --cwd ~/app1 -- -p 'Is it ripe'"))
        .contains("It is bletted.");

    try (SessionControl control = lab.control().build()) {
      assertThat(control.transcript(medlar).messages())
          .map(TranscriptMessage::text)
          .contains("Is it ripe", "Ripen the medlar");
    }
  }

  @Test
  void theHelpHasNoStrayCodesAndAPipeShowsAPersonNoCursor() throws Exception {
    assertThat(run("session-control resume --help")).doesNotContainPattern("\\[\\d+m");
    assertThat(run("session-control list | wc -l"))
        .contains("Use --all")
        .doesNotContain("--cursor");
    assertThat(run("session-control list 2>&1 | tail -n 1")).contains("--cursor");
  }

  @Test
  void seeWhatTakesTheDisk() throws Exception {
    assertThat(run("session-control usage --sort size"))
        .containsSubsequence("app1", "old-clone")
        .containsPattern("hoard .* \\d\\.\\d MB");
    assertThat(run("session-control list --sort size --limit 3")).contains("Read this log");
  }

  @Test
  void trashTheConversationsOfFoldersThatAreGoneAndBringOneBack() throws Exception {
    List<SessionRef> before = everyConversation();
    byte[] transcript = Files.readAllBytes(home.claude.transcript(ofOldClone));
    assertThat(before).hasSizeGreaterThan(2 * EACH);

    // A plan for hundreds fits on the screen, and a no is taken for one.
    enter("session-control prune --older-than 1d --delete");
    assertThat(awaitPrompt("[y/N]").strip().lines()).hasSizeLessThanOrEqualTo(24);
    answer("n");
    awaitExit(1);

    enter("session-control prune --missing-cwd --trash");
    assertThat(awaitPrompt("[y/N]"))
        .contains("2 conversations", "Try the damson", "Try the greengage");
    answer("y");
    assertThat(awaitExit(0)).contains("Trashed 2", "freed");
    assertThat(before.stream().filter(ref -> !List.of(ofOldBranch, ofOldClone).contains(ref)))
        .containsExactlyInAnyOrderElementsOf(everyConversation());
    assertThat(home.codex.stored(ofOldBranch)).isEqualTo(Stored.ABSENT);
    assertThat(home.claude.stored(ofOldClone)).isEqualTo(Stored.ABSENT);

    enter("session-control restore " + shownIdOf(ofOldClone, run("session-control backups")));
    assertThat(awaitPrompt("[y/N]")).contains(ofOldClone.id());
    answer("y");
    awaitExit(0);
    assertThat(home.claude.transcript(ofOldClone)).hasBinaryContent(transcript);
    assertThat(home.codex.stored(ofOldBranch)).isEqualTo(Stored.ABSENT);
  }

  /** Runs a command that must succeed, and returns what it showed. */
  private String run(String command) throws Exception {
    enter(command);
    return awaitExit(0);
  }

  private void enter(String command) throws Exception {
    screen.clear();
    answer(command);
  }

  private void answer(String line) throws Exception {
    screen.type(line);
    screen.press("Enter");
  }

  /** The shell's prompt has the exit code. */
  private String awaitExit(int code) throws Exception {
    String shown = screen.await("the prompt", Pattern.compile("\\[exit \\d+]").asPredicate());
    assertThat(shown).contains("[exit " + code + "]");
    return shown;
  }

  /** Waits for what a command shows before it reads a key, and fails if it ends instead. */
  private String awaitPrompt(String text) throws Exception {
    String shown = screen.await(text, now -> now.contains(text) || now.contains("[exit "));
    assertThat(shown).doesNotContain("[exit ");
    return shown;
  }

  private void awaitHarnessWith(String arguments) throws Exception {
    screen.await(
        "a harness that runs with " + arguments,
        shown -> {
          assertThat(shown).doesNotContain("[exit ");
          return shown.contains("Why does the quince test fail")
              && !shown.contains("Type to filter")
              && screen.processes().anyMatch(each -> commandOf(each).endsWith(arguments));
        });
  }

  private static String commandOf(ProcessHandle process) {
    return process.info().commandLine().orElse("");
  }

  private static String shownIdOf(SessionRef ref, String shown) {
    return SHOWN_ID
        .matcher(shown)
        .results()
        .map(MatchResult::group)
        .filter(ref.id()::startsWith)
        .findFirst()
        .orElseThrow(() -> new AssertionError("No start of " + ref + " is in:\n" + shown));
  }

  private List<SessionRef> everyConversation() {
    try (SessionControl control = lab.control().build()) {
      return control.stream(SessionQuery.builder().limit(1000).build())
          .map(SessionRow::ref)
          .toList();
    }
  }
}
