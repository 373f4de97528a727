package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    lines.add(info.id() + info.version().map(version -> " " + version).orElse(""));
    info.program().ifPresent(program -> lines.add(TextOutput.detail("program", program)));
    info.store().ifPresent(store -> lines.add(TextOutput.detail("store", store)));
    if (problems.stream().noneMatch(problem -> problem.failure().isPresent())) {
      lines.add(TextOutput.detail("holds", active + " active, " + archived + " archived"));
    }
    info.notices().forEach(notice -> lines.add(TextOutput.detail("notice", notice.message())));
    problems.forEach(problem -> lines.add(TextOutput.detail("problem", problem.message())));
    // A verb that has no door anywhere is no fault of this machine; `doors` explains those.
    Map<String, StringJoiner> verbsByReason = new LinkedHashMap<>();
    Stream.of(SessionVerb.values())
        .filter(verb -> !info.doors(verb).isEmpty())
        .forEach(
            verb ->
                verbsByReason
                    .computeIfAbsent(
                        info.availability(verb).reason().orElse(""),
                        reason -> new StringJoiner(", "))
                    .add(verb.wireName()));
    StringJoiner open = verbsByReason.remove("");
    lines.add(TextOutput.detail("open", open == null ? "no door" : open.toString()));
    verbsByReason.forEach(
        (reason, verbs) -> lines.add(TextOutput.detail("closed", verbs + ": " + reason)));
    return lines;
  }
}
