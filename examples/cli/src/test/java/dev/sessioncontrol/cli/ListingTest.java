package dev.sessioncontrol.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListingTest extends OnMemoryHarnesses {
  private static final String TIMED = "019b76da-a800-7000-8000-00000000000";

  @Test
  void aPersonSeesTheTitleFirstWithAnAgeAndNoCursor() {
    environment.put("HOME", "/work");
    type("");

    run("list", "--limit", "1");

    assertThat(out.lines())
        .containsExactly(
            "TITLE         HARNESS  ID     UPDATED  FOLDER",
            "日本語 title  codex    first  1d ago   ~/ first");
    assertThat(err.strip()).isEqualTo("There are more. Use --all, or --limit N.");
  }

  @Test
  void theTableFitsEachWidthAndColourChangesNothingElse() {
    codex.add(
        row(TIMED + "1").title("長い title ".repeat(12)).cwd("/deep".repeat(30) + "/end").build());
    environment.put("TERM", "xterm");
    type("");
    for (int columns : List.of(40, 60, 80, 200)) {
      environment.put("COLUMNS", Integer.toString(columns));
      environment.remove("NO_COLOR");
      run("list");
      String coloured = out;
      environment.put("NO_COLOR", "1");
      run("list");

      assertThat(out).isNotEqualTo(coloured).isEqualTo(Style.strip(coloured));
      assertThat(out.lines()).allMatch(line -> Table.width(line) <= columns);
      assertThat(out).contains("長い title", " 019b76da-a800");
      assertThat(out.contains("/end")).isEqualTo(columns >= 80);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "06fb785a-4fc3-491c-ae2d-408760a22197, other, 06fb785a",
    "06fb785a-4fc3-491c-ae2d-408760a22197, 06fb785a-5, 06fb785a-4",
    "019b76da-a800-7000-8000-000000000001, other, 019b76da-a800",
    "019b76da-a800-7abc-8000-000000000001, 019b76da-a800-7abd, 019b76da-a800-7abc",
    "ses_4891c2f7dffeAbCdEfGhIjKlMn, ses_4891c2f7dffd, ses_4891c2f7dffe",
    "20260918_001012_abc123, other, 20260918_001012_a",
    "20260918_1, 20260918_10, 20260918_1"
  })
  void aShortIdTellsItsRowApart(String id, String other, String start) {
    SessionRef ref = SessionRef.of(HarnessId.CODEX, id);
    assertThat(new ShortIds(List.of(ref, SessionRef.of(HarnessId.PI, other))).of(ref))
        .isEqualTo(start);
  }

  @ParameterizedTest
  @CsvSource({
    "59s, just now, 59 seconds",
    "6m, 6m ago, 6 minutes",
    "36h, 1d ago, 36 hours",
    "2w, 2w ago, 14 days",
    "6mo, 6mo ago, 180 days",
    "1y, 1y ago, 365 days"
  })
  void timesAreReadAndSaidInTheSameUnits(String typedSpan, String age, String words) {
    Duration span = Converters.duration(typedSpan);
    assertThat(Times.ago(Instant.EPOCH, Instant.EPOCH.plus(span))).isEqualTo(age);
    assertThat(Times.inWords(span)).isEqualTo(words);
  }

  @Test
  void theLargestAreFoundBeyondTheFirstPage() {
    codex.add(
        SessionRow.builder(SessionRef.of(codex.id(), "old"), Instant.EPOCH)
            .sizeBytes(9000L)
            .build());
    codex.add(row("new").title("a\tb").sizeBytes(5L).build());

    run("list", "--sort", "size", "--limit", "3", "--format", "ref,size,title");

    assertThat(out.lines())
        .containsExactly("codex old\t9000\t", "codex new\t5\ta b", "codex first\t\t日本語 title");
    assertThat(err).contains("There are 1 more.");
    run("usage", "--by", "conversation", "--sort", "size");
    assertThat(out).containsSubsequence("BY SIZE", "old", "new");
  }

  @Test
  void onlyAFolderThatIsKnownToBeGoneIsMissing(@TempDir Path home) throws IOException {
    Path file = Files.createFile(home.resolve("file"));
    codex.add(row("gone").title("needle").cwd(home.resolve("gone/below").toString()).build());
    codex.add(row("there").title("needle").cwd(home.toString()).build());
    Path unreadable =
        OS.WINDOWS.isCurrentOs() ? Path.of("B:/not plugged in") : file.resolve("x".repeat(300));
    codex.add(row("unreadable").cwd(unreadable.toString()).build());
    codex.add(row("misspelt").cwd(home + "/caf\uFFFD").build());
    codex.add(row("relative").cwd("gone").build());
    codex.add(row("none").build());

    run("list", "--missing-cwd", "--newer-than", "1h", "--format", "id");
    assertThat(out.lines()).containsExactly("gone");
    run("search", "needle", "--missing-cwd", "--format", "id");
    assertThat(out.lines()).containsExactly("gone");
    run("usage", "--missing-cwd", "--under", home.toString(), "--json");
    assertThat(jsonLines().get(0).at("/total/conversations").asInt()).isOne();
  }

  @Test
  void quietLeavesResultsAndWarnsOfAPageTakenForAll() {
    assertThat(run("archive", "codex", "first", "-q")).isZero();
    assertThat(out + err).isEmpty();
    assertThat(codex.row(first).orElseThrow().archived()).isTrue();

    Stream.generate(() -> "many").limit(51).forEach(openClaw::add);
    run("list", "-q", "--limit", "1", "--format", "id");
    assertThat(out).hasLineCount(1);
    assertThat(err).isEmpty();
    run("list", "-q");
    assertThat(err).contains("Only the first 50");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          usage --by week                       | one of project, harness, model, day, conversation, but
          list --format id,size,nope            | one of ref, harness,
          list --format id --all-hosts          | --format cannot be used
          list --sort size --cursor x           | takes no --cursor
          list --older-than 1y --newer-than 6m  | older than 365 days and newer than 6 minutes
          list --limit 0                        | error: --limit must be at least 1
          list --cursor x                       | error: --cursor is not one that a listing returned. Start with no --cursor.
          list --timeout 0s                     | error: --timeout must be positive and at most a year.
          fork codex first --up-to 0            | error: --up-to must be 1 or more
          list --harness codex --base-url nope  | error: --base-url needs a scheme
          list --harness codex --base-url http://127.0.0.1:1 --missing-cwd | may be on another disk
          """)
  void misuseIsExplainedInTheWordsOfTheCommandLine(String line, String words) {
    assertThat(run(line.split(" ", -1))).isEqualTo(2);
    assertThat(err).contains(words);
  }

  @Test
  void aRefusalNamesTheFlagAndLeavesTheUsersWordsAlone() {
    codex.setActivity(first, Activity.BUSY);
    run("delete", "codex", "first", "--yes");
    assertThat(err).contains("--when-busy stop").doesNotContain("whenBusy");

    assertThat(
            Flags.inPlaceOfSettings(
                "Hermes's 'my baseUrl fix' in /a/baseUrl needs baseUrl.\nsee baseUrl"))
        .isEqualTo("Hermes's 'my baseUrl fix' in /a/baseUrl needs --base-url.\nsee baseUrl");
  }

  @Test
  void noRefusalPointsAtAMethodOfTheLibrary() {
    assertThat(run("new", "codex")).isEqualTo(3);
    assertThat(err).contains("runtimes.start").doesNotContain("SessionControl");
  }

  @ParameterizedTest
  @CsvSource({"✅,2", "⚡,2", "⭐,2", "🆕,2", "🚀,2", "日,2", "✓,1", "→,1", "…,1", "█,1"})
  void aSymbolIsAsWideAsATerminalDrawsIt(String symbol, int columns) {
    assertThat(Table.width(symbol)).isEqualTo(columns);
  }

  @Test
  void theManualsPictureIsWhatListPrints() throws IOException {
    harnesses.clear();
    addShown(
        "claude-code", "06fb785a-3c1d-4e0f-9a52-7b8c9d0e1f23", "Payment timeouts", 3, "checkout");
    addShown(
        "codex",
        "01a28907-c308-7000-8000-000000000001",
        "Move the ledger to Postgres 17",
        8,
        "ledger");
    addShown(
        "opencode",
        "ses_4891c2f7dffeAbCdEfGhIjKlMn",
        "Why is the nightly build slow?",
        70,
        "infra");
    environment.put("HOME", "/work");
    type("");

    run("list");

    assertThat(Files.readAllLines(Path.of("../../README.md")))
        .containsSequence(("$ session-control list\n" + out).lines().toList());
  }

  private void addShown(String name, String id, String title, int days, String folder) {
    InMemoryHarness harness = InMemoryHarness.of(HarnessId.of(name));
    harnesses.add(harness);
    harness.add(
        SessionRow.builder(
                SessionRef.of(harness.id(), id), Instant.now().minus(Duration.ofDays(days)))
            .title(title)
            .cwd("/work/" + folder)
            .build());
  }

  private SessionRow.Builder row(String id) {
    return SessionRow.builder(SessionRef.of(codex.id(), id), Instant.now());
  }

  @Test
  void theProfileIsShownAsTheHome() {
    environment.put("USERPROFILE", "/work");
    type("");

    run("list", "--limit", "1");

    assertThat(out).contains("~/ first");
  }
}
