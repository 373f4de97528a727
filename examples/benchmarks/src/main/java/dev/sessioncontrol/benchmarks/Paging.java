package dev.sessioncontrol.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.core.LocalSessionControl;
import java.util.List;
import java.util.Map;

/**
 * Pages through one harness in a large home and a small one, in a JVM with a limited heap: first
 * alone, and then while a watch runs.
 */
public final class Paging {
  private Paging() {}

  /** Takes the harness and the two homes. Prints the two times alone, then the two with a watch. */
  public static void main(String[] args) throws Exception {
    SessionQuery query = SessionQuery.builder().harnesses(HarnessId.of(args[0])).limit(500).build();
    for (double millis :
        Timing.medians(
            1,
            3,
            round -> page(query, args[1], 100_000, false),
            round -> page(query, args[2], 10_000, false),
            round -> page(query, args[1], 100_000, true),
            round -> page(query, args[2], 10_000, true))) {
      System.out.println(millis);
    }
  }

  private static void page(SessionQuery query, String home, int count, boolean isWatched) {
    try (SessionControl control =
        LocalSessionControl.builder().environment(Map.of("HOME", home)).build()) {
      if (isWatched) {
        // It ends with the control.
        control.watch(query.toBuilder().limit(50).build(), new Deaf());
      }
      assertThat(control.stream(query).count()).isEqualTo(count);
    }
  }

  private static final class Deaf implements SessionListener {
    @Override
    public void onRows(List<SessionRow> rows) {}

    @Override
    public void onAdded(SessionRow row) {}

    @Override
    public void onChanged(SessionRow row) {}

    @Override
    public void onRemoved(SessionRow row) {}
  }
}
