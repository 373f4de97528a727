package dev.sessioncontrol.openclaw;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.support.internal.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UsageTest extends OpenClawTestBase {
  private static final String KEY = "agent:main:notes";

  @Test
  void earlierTranscriptsAndCompressedEventsCountOnce() {
    add(KEY, "before", answer("a", 1), answer("undone", 20));
    state.packNewestEvent();
    add(KEY, "rewound", answer("a", 1), "{\"type\":\"reset\"}", answer("b", 300));

    assertThat(inputs(false)).isEqualTo(Map.of(KEY, 321L));
    UsageGroup total = usage(false).total();
    assertThat(total.tokens()).isEqualTo(TokenCounts.of(321L, 6L, 9L, 12L));
    assertThat(total.cost()).contains(new BigDecimal("0.75"));
  }

  @Test
  void aJobAndItsRunShareOneTranscript() {
    add("agent:main:cron:j", "run", answer("a", 1));
    long bytes = usage(false).total().bytes().orElseThrow();
    state.save("agent:main:cron:j:run:1", Json.object().put("sessionId", "run"));

    assertThat(bytes).isGreaterThan(answer("a", 1).length());
    assertThat(usage(false).total().bytes()).hasValue(bytes);
    assertThat(usage(false).total().tokens().input()).hasValue(1);

    state.leaveTombstone("agent:main:cron:j");
    assertThat(inputs(false)).isEqualTo(Map.of("agent:main:cron:j:run:1", 1L));
  }

  @Test
  void aForkHasOnlyItsOwnThoughNothingSaysWhenItWasCreated() {
    add("agent:main:fork", "fork", header(1010), answer("a", 1), answer("own", 20));
    add(KEY, "source", header(1000), answer("a", 1));

    assertThat(inputs(false)).isEqualTo(Map.of(KEY, 1L, "agent:main:fork", 20L));
  }

  @Test
  void anOlderStoreCountsTheFilesThatAnEntryNames() {
    state.write(
        "agents/old/sessions/sessions.json",
        """
        {"agent:old:a": {"sessionId": "now", "updatedAt": 9, "usageFamilySessionIds": ["then", "now"]},
         "agent:old:fork": {"sessionId": "f", "updatedAt": 5, "sessionFile": "/x/forked_f.jsonl"},
         "agent:old:unused": {"sessionId": "unused"}}
        """);
    Map.of(
            "then-topic-7.jsonl.reset.2026-01-01T00-00-00.000Z", answer("old", 300),
            "then.trajectory.jsonl", answer("traced", 4000),
            "now.jsonl", answer("a", 1),
            "forked_f.jsonl", String.join("\n", header(1010), answer("a", 1), answer("own", 20)))
        .forEach((name, lines) -> state.write("agents/old/sessions/" + name, lines + "\n"));

    assertThat(inputs(false))
        .isEqualTo(Map.of("agent:old:a", 301L, "agent:old:fork", 20L, "agent:old:unused", 0L));
  }

  @Test
  void aGatewaysHistoryCountsAForksCopiesOnce() {
    add(KEY, "source", answer("a", 1), answer("b", 20), answer("c", 300));
    add("agent:main:fork", "fork", answer("a", 1), answer("own", 4000));

    assertThat(inputs(true)).isEqualTo(Map.of(KEY, 321L, "agent:main:fork", 4000L));
  }

  @Test
  void aSilentReplyCountsInTheStateFolderAndIsAProblemThroughTheGateway() {
    add(KEY, "source", answer("a", 1), answer("b", 20).replace("ok", "NO_REPLY"));

    assertThat(inputs(false)).isEqualTo(Map.of(KEY, 21L));
    assertThat(usage(true).problems()).singleElement().asString().contains("all of its messages");
  }

  @Test
  void aLongAnswerCounts() {
    add(KEY, "source", answer("a", 1).replace("ok", "long ".repeat(100_000)));

    assertThat(inputs(false)).isEqualTo(Map.of(KEY, 1L));
  }

  @Test
  void whatIsDamagedOrInColdStorageIsAProblemBesideTheRest() {
    add("agent:main:damaged", "damaged", "{\"usage\":", answer("a", 1));
    add(KEY, "cold");
    add(KEY, "warm", answer("b", 20));
    state.sql("main", "CREATE TABLE session_transcript_cold_archives AS SELECT 'cold' session_id");

    UsageReport report = usage(false);

    assertThat(report.total().tokens().input()).hasValue(21);
    assertThat(report.problems())
        .satisfiesExactlyInAnyOrder(
            problem -> assertThat(problem.message()).contains("cold storage"),
            problem -> assertThat(problem.message()).contains("not JSON"));
  }

  private void add(String key, String sessionId, String... events) {
    state.add(key, Json.object().put("sessionId", sessionId));
    Stream.of(events).forEach(event -> state.addEvent(key, event));
  }

  private static String header(long second) {
    return "{\"type\":\"session\",\"timestamp\":\""
        + Instant.ofEpochSecond(1_800_000_000 + second)
        + "\"}";
  }

  /** It comes as many seconds after the thousandth as it has tokens of input. */
  private static String answer(String id, long input) {
    return """
    {"type":"message","id":"%s","message":{"role":"assistant","content":"ok","timestamp":%d,\
    "usage":{"input":%d,"output":2,"cacheRead":3,"cacheWrite":4,"cost":{"total":0.25}}}}\
    """
        .formatted(id, (1_800_001_000 + input) * 1000, input);
  }

  private UsageReport usage(boolean throughGateway) {
    return openClaw
        .control(throughGateway)
        .usage(FakeOpenClaw.query().build(), UsageReport.By.CONVERSATION);
  }

  private Map<String, Long> inputs(boolean throughGateway) {
    UsageReport report = usage(throughGateway);
    assertThat(report.problems()).isEmpty();
    return report.groups().stream()
        .collect(
            Collectors.toMap(
                group -> group.key().orElseThrow(), group -> group.tokens().input().orElse(0)));
  }
}
