package dev.sessioncontrol.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SearchTest extends OnMemoryHarnesses {
  private static final String ESCAPE = "\u001b";

  @Test
  void aHitHasItsRowAndItsMatches() throws IOException {
    say(first, "Why is the Retry test flaky?");

    assertThat(run("search", "retry TEST")).isZero();
    assertThat(out.lines().findFirst().orElseThrow()).matches("codex first  [\\d-]{10} [\\d:]{5}");
    assertThat(out.lines().skip(1))
        .containsExactly(
            "  folder       /work/ first",
            "  title        日本語 title",
            "  user         Why is the Retry test flaky?");

    assertThat(run("search", "retry TEST", "--json")).isZero();
    JsonNode hit = jsonLines().get(0).at("/hits/0");
    assertThat(hit.at("/row/id").asText()).isEqualTo("first");
    assertThat(hit.at("/matches/0/snippet").asText()).isEqualTo("Why is the Retry test flaky?");
    assertThat(err).isEmpty();

    run("search", "本語");
    assertThat(out).containsOnlyOnce("日本語 title");
  }

  @Test
  void onlyATerminalThatWantsColourGetsControlCodesAndThoseAreOurs() {
    say(second, "a \u009b2J \u202eneedle\u2066 " + ESCAPE + "]0;x\u0007");
    environment.put("TERM", "xterm");
    run("search", "needle");
    String plain = out;
    assertThat(plain).contains("needle").doesNotContainPattern("[\u001b\u009b\u0007\u202e\u2066]");

    type("");
    run("search", "needle");
    assertThat(out).contains(ESCAPE + "[1;31mneedle" + ESCAPE + "[0m");
    plain = Style.strip(out);
    assertThat(plain.lines())
        .containsExactly(
            "plain   title",
            "  codex second  1mo ago  /work/ second",
            "  user         a  2J  needle   ]0;x");

    environment.put("NO_COLOR", "1");
    run("search", "needle");
    assertThat(out).isEqualTo(plain);
    environment.remove("NO_COLOR");
    environment.put("TERM", "dumb");
    run("search", "needle");
    assertThat(out).isEqualTo(plain);
  }

  @Test
  void aSnippetIsCutAroundThePhraseToFitATerminalButNotAPipe() {
    say(first, "語".repeat(50) + "needle" + "b".repeat(50));
    say(first, "needle" + "c".repeat(50));
    say(first, "d".repeat(50) + "needle");
    environment.put("COLUMNS", "41");
    run("search", "needle");
    assertThat(out).contains("語".repeat(50) + "needle" + "b".repeat(50));

    type("");
    run("search", "needle");
    assertThat(out.lines().skip(2))
        .containsExactly(
            "  user         …語語語語needlebbbbbbbbbb…",
            "  user         needle" + "c".repeat(19) + "…",
            "  user         …" + "d".repeat(19) + "needle");

    run("search", "語".repeat(40));
    assertThat(out.lines().skip(2)).allMatch(line -> Table.width(line) <= 41).hasSize(1);
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no stty")
  void theWidthIsWhatSttySays(@TempDir Path bin) throws IOException {
    Path stty = Files.writeString(bin.resolve("stty"), "#!/bin/sh\necho 24 50\n");
    Files.setPosixFilePermissions(stty, PosixFilePermissions.fromString("rwx------"));
    environment.put("PATH", bin.toString());
    say(first, "a".repeat(60) + "needle" + "b".repeat(60));
    type("");
    run("search", "needle");
    assertThat(out.lines().skip(2)).singleElement().asString().hasSize(50);

    Files.writeString(stty, "#!/bin/sh\necho 0 0\n");
    run("search", "needle");
    assertThat(out.lines().skip(2)).singleElement().asString().hasSize(80);
  }

  @Test
  void whatWasNotSearchedIsSaid() {
    codex.addEntry(first, SessionEntry.builder(SessionEntry.Kind.TOOL_RESULT, "needle").build());
    assertThat(run("archive", "codex", "first")).isZero();

    assertThat(run("search", "needle")).isZero();
    assertThat(out).isEmpty();
    assertThat(err).contains("Nothing was found.", "--state all", "--children", "--tools");

    run("search", "needle", "--tools", "--children");
    assertThat(err).contains("Nothing was found.", "--state all").doesNotContain("--tools");

    run("search", "needle", "--tools", "--children", "--state", "all");
    assertThat(out).contains("  archived", "  tool result  needle");
    assertThat(err).isEmpty();
  }

  @Test
  void aPageLeadsToTheNextAndAllTakesEvery() throws IOException {
    run("search", "title", "--limit", "1");
    assertThat(out).contains("first").doesNotContain("second");
    String cursor = err.strip().replaceFirst("There may be more. Use --all, or --cursor ", "");
    run("search", "title", "--cursor", cursor);
    assertThat(out).contains("second").doesNotContain("first");
    assertThat(run("search", "other", "--cursor", cursor)).isEqualTo(2);

    for (int i = 0; i < ListCommand.PAGE_FOR_ALL; i++) {
      add(openClaw, "c" + i, "title", Duration.ofDays(2));
    }
    run("search", "title", "--json");
    assertThat(jsonLines().get(0).get("hits")).hasSize(20);
    run("search", "title", "--all", "--json");
    assertThat(jsonLines().get(0).get("hits")).hasSize(ListCommand.PAGE_FOR_ALL + 2);
    assertThat(jsonLines().get(0).has("next_cursor")).isFalse();
    assertThat(run("search", "title", "--all", "--limit", "1")).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--force", "-html", "-rf /", "--tool", "-", "-1", "--a=b", "@types/node"})
  void aPhraseThatLooksLikeAnOptionIsText(String phrase) {
    say(first, "use " + phrase + " here");
    assertThat(run("search", phrase, "--limit", "1")).isZero();
    assertThat(out).contains("use " + phrase + " here");
    assertThat(run("--timeout", "9s", "search", "--tools", phrase)).isZero();
    assertThat(out).contains("use " + phrase + " here");
  }

  @Test
  void anOptionsOwnNameIsTextAfterTwoDashes() {
    say(first, "use --json here");
    assertThat(run("search", "--", "--json")).isZero();
    assertThat(out).startsWith("codex first");
  }

  @Test
  void aMissingEmptyOversizedOrUnquotedPhraseIsRefused() {
    assertThat(run("search")).isEqualTo(2);
    assertThat(err).contains("TEXT");
    assertThat(run("search", " ")).isEqualTo(2);
    assertThat(err).contains("text is empty");
    assertThat(run("search", "x".repeat(1001))).isEqualTo(2);
    assertThat(err).contains("at most 1000");
    assertThat(run("search", "flaky", "test")).isEqualTo(2);
    assertThat(err).contains("in quotes");
    assertThat(run("search", "flaky", "--toolz")).isEqualTo(2);
    assertThat(err).contains("--toolz");
  }

  @Test
  void aProblemIsNoFailureUnlessEveryHarnessFails() {
    openClaw.setReadable(false);
    assertThat(run("search", "title")).isZero();
    assertThat(out).contains("first");
    assertThat(err).contains("problem: openclaw");

    assertThat(run("search", "title", "--harness", "openclaw")).isEqualTo(1);
    assertThat(err).contains("Nothing was found in what could be read.");
  }

  @Test
  void anInterruptStopsIt() throws IOException {
    Thread.currentThread().interrupt();
    int exitCode = run("search", "title", "--json");
    assertThat(Thread.interrupted()).isTrue();
    assertThat(exitCode).isEqualTo(1);
    assertThat(jsonLines().get(0).at("/error/reason").asText()).isEqualTo("CANCELLED");
  }

  private void say(SessionRef ref, String text) {
    codex.addEntry(ref, SessionEntry.builder(SessionEntry.Kind.USER, text).build());
  }
}
