package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.TestedVersions;
import dev.sessioncontrol.spi.Deadline;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Describes each harness on this machine: what its adapter finds, under the door table. */
record HarnessSurvey(Harnesses harnesses, FanOut fanOut) {

  List<HarnessInfo> take(Deadline deadline) {
    return fanOut.ask(
        harnesses.all(),
        deadline,
        opened -> withRefusals(opened.id(), probe(opened, deadline)),
        (harness, error) ->
            withRefusals(harness, HarnessInfo.builder(harness).allClosed(error.getMessage())));
  }

  private static HarnessInfo.Builder probe(Harnesses.Opened opened, Deadline deadline) {
    HarnessInfo.Builder info = HarnessInfo.builder(opened.id());
    try {
      opened.harness().probe(info, deadline);
    } catch (RuntimeException | LinkageError e) {
      info.allClosed(Failures.describe(e, Reason.STORE_UNREADABLE).getMessage());
    }
    HarnessInfo found = info.build();
    Optional<Notice> untested =
        found.version().flatMap(version -> TestedVersions.notice(opened.adapter(), version));
    return info.notices(Stream.concat(found.notices().stream(), untested.stream()).toList());
  }

  private HarnessInfo withRefusals(HarnessId harness, HarnessInfo.Builder info) {
    for (SessionVerb verb : SessionVerb.values()) {
      DoorTable.Cell cell = harnesses.cell(harness, verb);
      info.doors(verb, cell.doors());
      if (cell.doors().isEmpty()) {
        info.closed(verb, cell.refusal());
      }
    }
    return info.build();
  }
}
