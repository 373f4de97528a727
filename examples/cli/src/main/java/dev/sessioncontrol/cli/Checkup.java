package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What {@code doctor} learns of one harness. The counts are of conversations that have no parent.
 */
record Checkup(HarnessInfo info, long active, long archived, List<SessionProblem> problems) {
  static Checkup of(SessionControl control, HarnessInfo info) {
    SessionQuery all =
        SessionQuery.builder()
            .harnesses(info.id())
            .state(SessionQuery.State.ALL)
            .limit(ListCommand.PAGE_FOR_ALL)
            .build();
    List<SessionProblem> problems = new ArrayList<>();
    Map<Boolean, Long> counts =
        control.stream(all, problems::add)
            .collect(Collectors.partitioningBy(SessionRow::archived, Collectors.counting()));
    return new Checkup(
        info, counts.getOrDefault(false, 0L), counts.getOrDefault(true, 0L), problems);
  }

  /** Returns whether there is any sign of the harness: a program, a conversation or a problem. */
  boolean isPresent() {
    return info.program().isPresent() || active + archived > 0 || !problems.isEmpty();
  }
}
