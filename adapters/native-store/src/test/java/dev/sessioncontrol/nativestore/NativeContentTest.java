package dev.sessioncontrol.nativestore;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.testkit.PlainSearch;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Search and usage. */
class NativeContentTest {
  private NativeFixture fixture;
  @AutoClose private SessionControl control;
  private SessionRef ref;

  @BeforeEach
  void create(@TempDir Path folder) {
    fixture = new NativeFixture(folder);
    control = fixture.open(fixture.adapter());
    ref = fixture.store.save("a", "Title", List.of());
  }

  @Test
  void escapedAndJoinedTextIsFoundAndAnotherEncodingIsAProblem() throws IOException {
    write(
        "a.jsonl",
        """
        {"role":"user","content":[{"type":"text","text":"qu\\u0069nce"},"medlar"]}
        {"role":"assistant","tool_calls":[{"function":{"arguments": {"p\\u0061th": 1}}}]}
        """);
    PlainSearch plain = PlainSearch.of(control, HarnessId.SUPERCODE);
    List.of("QUINCE\nmedlar", "{\"path\":1}", "role")
        .forEach(each -> plain.assertFinds(control, each));
    fixture.store.save("foreign", "Title", List.of());
    Files.writeString(fixture.root.resolve("foreign.jsonl"), "{\"content\":\"quince\"}\n", UTF_16);

    SearchPage page = control.search(SearchQuery.builder("quince").build());

    assertThat(page.hits()).extracting(hit -> hit.row().ref()).containsExactly(ref);
    assertThat(page.problems()).singleElement().matches(each -> each.message().contains("foreign"));
  }

  @Test
  void theJournalHasEveryRunAndTheUsageLogRepeatsTheLast() throws IOException {
    write("a.journal.jsonl", journaled(call(1, 1)) + journaled(call(2, 2)));
    write("a.usage.jsonl", call(2, 2) + "\n");
    assertThat(total().tokens()).isEqualTo(TokenCounts.of(140L, 3L, 60L, null));

    Files.writeString(fixture.root.resolve("a.journal.jsonl"), journaled(call(3, 4)), APPEND);
    control.archive(ref);

    assertThat(report(UsageReport.By.MODEL).groups())
        .extracting(group -> group.key().orElseThrow(), group -> group.cost().orElseThrow())
        .containsExactly(tuple("served", new BigDecimal("0.75")));
    assertThat(total().tokens().output()).hasValue(7);
  }

  @Test
  void aCopyInSupercodesForkCountsForItsSourceWhicheverSeemsOlder() throws IOException {
    write("a.usage.jsonl", call(1, 1) + "\n");
    write("fork.meta.json", "{}");
    write("fork.fork.json", "{\"forked_from\":\"a\",\"timestamp_ms\":2}");
    write("fork.usage.jsonl", call(1, 1) + "\n" + call(3, 2) + "\n");
    Files.setLastModifiedTime(fixture.root.resolve("fork.meta.json"), FileTime.fromMillis(0));

    assertThat(report(UsageReport.By.CONVERSATION).groups())
        .extracting(
            group -> group.row().orElseThrow().ref().id(),
            group -> group.tokens().output().orElseThrow())
        .containsExactlyInAnyOrder(tuple("a", 1L), tuple("fork", 2L));
  }

  @Test
  void theBytesAreThoseOfTheWholeFamilyAndNoNeighbours() throws IOException {
    for (SessionRef each :
        List.of(fixture.createNamed("a", "Title"), fixture.createNamed("a.b", "Title"))) {
      assertThat(report(UsageReport.By.CONVERSATION).groups())
          .filteredOn(group -> group.row().orElseThrow().ref().equals(each))
          .extracting(group -> group.bytes().orElseThrow())
          .containsExactly(
              fixture.contents(each).values().stream().mapToLong(String::length).sum());
    }
    assertThat(total().tokens()).isEqualTo(TokenCounts.of(null, null, null, null));
  }

  private static String call(long millis, int output) {
    return """
    {"turn":0,"model":"asked","prompt_tokens":100,"completion_tokens":%d,"cached_tokens":30,\
    "timestamp_ms":%d,"cost_usd":0.25,"served_model":"served"}\
    """
        .formatted(output, millis);
  }

  private static String journaled(String call) {
    return "{\"supercode_journal\":1,\"op\":\"usage\",\"record\":" + call + "}\n";
  }

  private void write(String fileName, String text) throws IOException {
    Files.writeString(fixture.root.resolve(fileName), text);
  }

  private UsageGroup total() {
    return report(UsageReport.By.HARNESS).total();
  }

  private UsageReport report(UsageReport.By by) {
    UsageReport report =
        control.usage(SessionQuery.builder().state(SessionQuery.State.ALL).build(), by);
    assertThat(report.problems()).isEmpty();
    return report;
  }
}
