package dev.sessioncontrol.benchmarks;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.it.RealOpenClaw;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One archive on a running gateway, beside the two requests that it needs. */
final class OpenClawBenchmark {
  private OpenClawBenchmark() {}

  static void run(Path scratch, Report report) throws Exception {
    try (RealOpenClaw openClaw = new RealOpenClaw(scratch, RealOpenClaw.VERSION)) {
      openClaw.start();
      List<SessionRef> sessions = new ArrayList<>();
      while (sessions.size() < 1_000) {
        sessions.add(openClaw.create());
      }
      int rounds = 100;
      List<Map<String, ?>> bareCalls = new ArrayList<>();
      for (SessionRef session : sessions.subList(rounds, 2 * rounds)) {
        bareCalls.add(
            Map.of(
                "key",
                session.id(),
                "archived",
                true,
                "expectedSessionId",
                openClaw.describe(session).path("sessionId").asText()));
      }
      try (SessionControl control = openClaw.control(false)) {
        assertThat(
                control.stream(
                        SessionQuery.builder().harnesses(HarnessId.OPENCLAW).limit(500).build())
                    .map(SessionRow::ref))
            .containsAll(sessions);
        double[] millis =
            Timing.medians(
                rounds / 2,
                rounds / 2,
                round -> assertThat(control.archive(sessions.get(round)).changed()).isTrue(),
                round -> archiveIfIdle(openClaw, bareCalls.get(round)));
        report.overhead(
            "one OpenClaw archive of 1,000, warm door",
            millis[0],
            "the bare call and its busy check",
            millis[1],
            3);
      }
    }
  }

  /** An archive kills a running turn, so even a bare client has to ask first. */
  private static void archiveIfIdle(RealOpenClaw openClaw, Map<String, ?> patch) throws Exception {
    JsonNode history =
        openClaw.call(
            "chat.history", Map.of("sessionKey", requireNonNull(patch.get("key")), "limit", 1));
    assertThat(history.at("/sessionInfo/hasActiveRun").asText()).isEqualTo("false");
    openClaw.call("sessions.patch", patch);
  }
}
