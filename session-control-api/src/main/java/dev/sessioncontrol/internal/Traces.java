package dev.sessioncontrol.internal;

import static java.util.stream.Collectors.toSet;

import dev.sessioncontrol.spi.Trace;
import java.util.List;
import java.util.Set;

/** Compares what a store held of a conversation at two moments. */
public final class Traces {
  private Traces() {}

  /**
   * Returns whether a trace has gone or changed, or one has come in another place. A further trace
   * in the same place, such as a row that the harness has indexed, is no move.
   */
  public static boolean haveMoved(List<Trace> was, List<Trace> now) {
    return !now.containsAll(was) || !places(was).containsAll(places(now));
  }

  public static Set<Trace.Place> places(List<Trace> traces) {
    return traces.stream().map(Trace::place).collect(toSet());
  }
}
