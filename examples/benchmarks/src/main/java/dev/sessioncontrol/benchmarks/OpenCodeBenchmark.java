package dev.sessioncontrol.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.it.OpenCodeClient;
import dev.sessioncontrol.it.RealOpenCode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One archive on the user's own server, beside the one request that makes it. */
final class OpenCodeBenchmark {
  private OpenCodeBenchmark() {}

  static void run(Path scratch, Report report) throws Exception {
    try (RealOpenCode openCode = new RealOpenCode(scratch)) {
      List<SessionRef> sessions = Stores.openCode(openCode, 1_000);
      OpenCodeClient server = openCode.server();
      try (SessionControl control = openCode.through(server).build()) {
        double[] millis =
            Timing.medians(
                200,
                200,
                round -> assertThat(control.archive(sessions.get(2 * round)).changed()).isTrue(),
                round ->
                    server.send(
                        "PATCH",
                        "/session/" + sessions.get(2 * round + 1).id(),
                        openCode.lab.project,
                        Map.of("time", Map.of("archived", System.currentTimeMillis()))));
        report.atMost(
            "one OpenCode archive of 1,000, given endpoint",
            millis[0],
            "the bare call",
            millis[1],
            2.5);
      }
    }
  }
}
