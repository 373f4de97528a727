package dev.sessioncontrol.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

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

/** One archive on a running gateway, beside the one request that makes it. */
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
                round -> openClaw.call("sessions.patch", bareCalls.get(round)));
        report.overhead("one OpenClaw archive of 1,000, warm door", millis[0], millis[1]);
      }
    }
  }
}
