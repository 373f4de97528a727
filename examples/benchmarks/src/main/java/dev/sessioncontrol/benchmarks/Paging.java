package dev.sessioncontrol.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.core.LocalSessionControl;
import java.util.Map;

/** Pages through one harness in a large home and a small one, in a JVM with a limited heap. */
public final class Paging {
  private Paging() {}

  public static void main(String[] args) throws Exception {
    SessionQuery query = SessionQuery.builder().harnesses(HarnessId.of(args[0])).limit(500).build();
    for (double millis :
        Timing.medians(
            1, 5, round -> page(query, args[1], 100_000), round -> page(query, args[2], 10_000))) {
      System.out.println(millis);
    }
  }

  private static void page(SessionQuery query, String home, int count) {
    try (SessionControl control =
        LocalSessionControl.builder().environment(Map.of("HOME", home)).build()) {
      assertThat(control.stream(query).count()).isEqualTo(count);
    }
  }
}
