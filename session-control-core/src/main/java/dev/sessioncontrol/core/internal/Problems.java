package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionProblem;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Gathers the problems of a call that reads many conversations: each once, and not without end. Not
 * thread-safe.
 */
final class Problems {
  private static final int MOST_OF_A_HARNESS = 100;

  private final Set<SessionProblem> named = new LinkedHashSet<>();
  private final Map<HarnessId, Integer> counts = new TreeMap<>();

  void add(SessionProblem problem) {
    if (!named.contains(problem)
        && (problem.failure().isPresent()
            || counts.merge(problem.harness(), 1, Integer::sum) <= MOST_OF_A_HARNESS)) {
      named.add(problem);
    }
  }

  List<SessionProblem> toList() {
    List<SessionProblem> all = new ArrayList<>(named);
    counts.forEach(
        (harness, count) -> {
          if (count > MOST_OF_A_HARNESS) {
            all.add(
                SessionProblem.of(
                    harness, (count - MOST_OF_A_HARNESS) + " more problems are not shown."));
          }
        });
    return all;
  }
}
