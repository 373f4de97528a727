package dev.sessioncontrol.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UsageTest extends OnMemoryHarnesses {
  @BeforeEach
  void spend() {
    spend(first, "large", TokenCounts.of(1_500_000L, 500_000L, 0L, null));
    spend(second, "small", TokenCounts.of(999L, 1L, null, null));
    add(openClaw, "third", "No tokens", Duration.ofDays(2));
  }

  @Test
  void eachProjectHasItsFiguresAndABarAndUnknownIsNotZero() {
    assertThat(run("usage")).isZero();
    assertThat(out.lines())
        .containsExactly(
            "PROJECT        COUNT     SIZE    INPUT   OUTPUT  CACHE READ  CACHE WRITE   TOKENS",
            "/work/ first       1  unknown     1.5M   500.0k           0      unknown     2.0M  "
                + "█".repeat(24),
            "/work/ second      1  unknown      999        1     unknown      unknown     1.0k  ▏",
            "/work/ third       1  unknown  unknown  unknown     unknown      unknown  unknown",
            "total              3  unknown     1.5M   500.0k           0      unknown     2.0M");
    assertThat(err).contains("Not counted: archived");
  }

  @Test
  void jsonHasTheExactFiguresOfTheChosenGroups() throws IOException {
    assertThat(run("usage", "--by", "model", "--harness", "codex", "--json")).isZero();
    JsonNode report = jsonLines().get(0);
    assertThat(report.get("groups").findValuesAsText("key")).containsExactly("large", "small");
    assertThat(report.at("/total/input_tokens").asLong()).isEqualTo(1_500_999);
    assertThat(report.get("total").has("cache_write_tokens")).isFalse();
    assertThat(run("usage", "--by", "week")).isEqualTo(2);
  }

  @Test
  void aConversationHasItsTitleAndIdAtAnyWidth() {
    spend(
        add(codex, "0123456789".repeat(3), "長".repeat(90), Duration.ZERO),
        "large",
        TokenCounts.of(5L, 5L, 5L, 5L));
    run("usage", "--by", "conversation");
    assertThat(out).containsPattern("codex first +日本語 title .* 2.0M").doesNotContain("\u001b");

    type("");
    for (int columns : List.of(40, 60, 80, 100, 120, 140, 160)) {
      environment.put("COLUMNS", Integer.toString(columns));
      run("usage", "--by", "conversation");
      assertThat(
              out.replace("\n  input", "\ninput").lines().filter(line -> !line.startsWith("input")))
          .allMatch(line -> Table.width(line) <= columns, "fits " + columns);
      assertThat(out).contains("codex 0123456789012345", "日本", "█", "500.0k");
    }
  }

  @Test
  void aCostIsShownOnlyWhereThereIsOneAndSizesStandInForTokens() {
    UsageReport report =
        UsageReport.of(
            List.of(
                group(4_000_000).key("a").cost(new BigDecimal("12.3")).build(),
                group(2_000_000).key("b").cost(new BigDecimal("0.001")).build(),
                group(1).build()),
            group(6_000_001).cost(new BigDecimal("12.301")).build(),
            List.of());
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    Terminal latin =
        new Terminal(
            InputStream.nullInputStream(),
            text,
            OutputStream.nullOutputStream(),
            ISO_8859_1,
            false);
    new TextOutput(latin, Display.PIPE)
        .usage(report, SessionQuery.builder().build(), UsageReport.By.MODEL, false);
    assertThat(text.toString(ISO_8859_1).replaceAll("( +unknown)+", "").lines().skip(1))
        .containsExactly(
            "a              1  4.0 MB  $12.30  " + "#".repeat(24),
            "b              1  2.0 MB  <$0.01  " + "#".repeat(12),
            "(unknown)      1     1 B  #",
            "total          1  6.0 MB  $12.30");
  }

  @Test
  void nothingToCountAndProblemsAreSaid() {
    assertThat(run("usage", "--state", "archived")).isZero();
    assertThat(out).isEmpty();
    assertThat(err.strip()).isEqualTo("No conversations match.");

    openClaw.setReadable(false);
    assertThat(run("usage")).isZero();
    assertThat(err).contains("problem: openclaw");
    assertThat(run("usage", "--harness", "openclaw")).isEqualTo(1);
    assertThat(err).doesNotContain("No conversations");
  }

  private static UsageGroup.Builder group(long bytes) {
    return UsageGroup.builder().conversations(1).bytes(bytes);
  }

  private void spend(SessionRef ref, String model, TokenCounts tokens) {
    codex.addEntry(
        ref,
        SessionEntry.builder(SessionEntry.Kind.ASSISTANT, "Done.")
            .model(model)
            .tokens(tokens)
            .build());
  }
}
