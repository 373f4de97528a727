package dev.sessioncontrol.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.BuiltIn;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a person sees of a prune, and what a cron job does. */
class PruneSummaryTest extends WithBackups {
  private static SessionRow.Builder old(InMemoryHarness harness, String id, int days) {
    return SessionRow.builder(
            SessionRef.of(harness.id(), id), Instant.now().minus(Duration.ofDays(days)))
        .title("Title of " + id)
        .sizeBytes(1_000_000L);
  }

  private void addOld(int count) {
    IntStream.range(0, count).forEach(n -> codex.add(old(codex, "old" + n, 200 + n).build()));
  }

  private void assertFitsOneScreen(String text) {
    assertThat(text.lines())
        .hasSizeLessThan(23)
        .allSatisfy(line -> assertThat(Table.width(line)).as(line).isLessThanOrEqualTo(80));
  }

  @Test
  void thePlanHasTheCutOffTheTotalsTheNewestAndTheSkips() {
    addOld(30);
    IntStream.range(0, 4).forEach(n -> codex.add(old(codex, "pin" + n, 300).pinned(true).build()));
    codex.setActivity(codex.add(old(codex, "busy", 300).build()), Activity.BUSY);
    type("");

    assertThat(run("prune", "--older-than", "6mo", "--delete", "--dry-run")).isZero();
    assertThat(out)
        .containsSubsequence(
            "Would delete 30 conversations, 30.0 MB",
            "180 days",
            "codex  30  30.0 MB",
            "Title of old0",
            "Title of old2",
            "4 x pinned",
            "1 x in use",
            "not possible")
        .containsPattern("cut-off  \\d{4}-\\d\\d-\\d\\d")
        .doesNotContain("old3");
    assertFitsOneScreen(out + err);

    run("prune", "--older-than", "6mo", "--delete", "--dry-run", "--verbose");
    assertThat(out).contains("would delete codex old29", "skipped codex pin3", "Would delete 30");
    run("prune", "--older-than", "6m", "--dry-run");
    assertThat(out).contains("6 minutes", "6mo", "at least 30.0 MB", "Archiving frees none");
  }

  @Test
  void everyHarnessAtOnceStillFitsOneScreen() {
    harnesses.clear();
    for (HarnessId id : BuiltIn.HARNESSES) {
      InMemoryHarness harness = InMemoryHarness.of(id);
      harnesses.add(harness);
      harness.add(old(harness, "old", 200).title("長い".repeat(60)).build());
      harness.add(old(harness, "pinned", 200).pinned(true).build());
      harness.setReadable(!id.equals(HarnessId.GOOSE));
    }
    type("n\n");

    assertThat(run("prune", "--older-than", "6mo", "--trash")).isOne();
    assertFitsOneScreen(err.substring(0, err.indexOf("[y/N]")));
    assertThat(err).contains("codex 1 (1.0 MB)", "x pinned", "problem  goose");
  }

  @Test
  void noPrintsOneLineAndAProgramStillGetsAnErrorForEach() throws IOException {
    addOld(5);
    type("n\n");
    assertThat(run("prune", "--older-than", "6mo")).isOne();
    assertThat(err).endsWith("[y/N] Not confirmed. Nothing was changed.\n");
    assertThat(out).isEmpty();

    type("n\n");
    assertThat(run("prune", "--older-than", "6mo", "--json")).isOne();
    assertThat(jsonLines())
        .hasSize(5)
        .allMatch(line -> line.at("/error/reason").asText().equals("CANCELLED"));
  }

  @Test
  void itEndsWithWhatWasFreed() {
    addOld(4);
    type("");

    assertThat(run("prune", "--older-than", "203d", "--delete", "--yes")).isZero();
    assertThat(out.lines()).containsExactly("Deleted 1 conversation.", "  freed    1.0 MB");
    assertThat(run("prune", "--older-than", "202d", "--trash", "--yes")).isZero();
    assertThat(out).containsSubsequence("Trashed 1", "restore", "1.0 MB, less ", " of backups");
    assertThat(run("prune", "--older-than", "200d", "--yes")).isZero();
    assertThat(out).containsSubsequence("Archived 2", "freed    nothing", "--state archived");
    assertThat(run("prune", "--older-than", "200d", "--state", "archived", "--delete", "-y", "-q"))
        .isZero();
    assertThat(out + err).isEmpty();
    assertThat(codex.row(SessionRef.of(codex.id(), "old0"))).isEmpty();
  }

  @Test
  void aFailureThatChangedSomethingIsPrintedInFull() {
    codex.misbehave(DoorFault.FAILS_HALFWAY);
    type("");

    assertThat(run("prune", "--older-than", "30d", "--yes")).isOne();
    assertThat(err).contains("error: codex second", "PARTIAL");
    assertThat(out).contains("Archived 0").doesNotContain("freed");
  }

  @Test
  void whenNothingCanBeDoneItSaysWhyAndCanFailACronJob() {
    InMemoryHarness gemini = InMemoryHarness.of(HarnessId.GEMINI);
    harnesses.add(gemini);
    IntStream.range(0, 3).forEach(n -> gemini.add(old(gemini, "old" + n, 200).build()));

    assertThat(run("prune", "--older-than", "6mo", "--yes")).isZero();
    assertThat(err).contains("Cannot archive any of the 3", "3 x gemini has no door for archive");
    assertThat(out.lines()).hasSize(3).allMatch(line -> line.startsWith("skipped gemini old"));
    assertThat(run("prune", "--older-than", "6mo", "--yes", "--fail-on-skip")).isOne();
    assertThat(run("prune", "--older-than", "30d", "--yes", "--fail-on-skip")).isOne();
    assertThat(codex.row(second).map(SessionRow::archived)).contains(true);

    assertThat(run("prune", "--older-than", "1y", "--yes", "--fail-on-skip")).isZero();
    assertThat(err).contains("No conversation matches", "365 days");
    openClaw.setReadable(false);
    assertThat(run("prune", "--older-than", "1y", "--yes", "--fail-on-skip")).isOne();
    assertThat(err).contains("Of what could be read");
  }

  @Test
  void theConversationsOfFoldersThatAreGoneNeedNoAge() {
    SessionRef housed = codex.add(old(codex, "housed", 200).cwd(home.toString()).build());
    SessionRef homeless =
        codex.add(old(codex, "homeless", 0).cwd(home.resolve("gone").toString()).build());

    assertThat(run("prune", "--missing-cwd", "--under", home.toString(), "--trash", "--yes"))
        .isZero();
    assertThat(codex.row(homeless)).isEmpty();
    assertThat(codex.row(housed)).isPresent();
  }
}
