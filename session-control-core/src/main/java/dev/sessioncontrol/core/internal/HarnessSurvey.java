package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Deadline;
import java.util.List;

/** Describes each harness on this machine: what its adapter finds, under the door table. */
final class HarnessSurvey {
  private final Harnesses harnesses;
  private final FanOut fanOut;

  HarnessSurvey(Harnesses harnesses, FanOut fanOut) {
    this.harnesses = harnesses;
    this.fanOut = fanOut;
  }

  List<HarnessInfo> take(Deadline deadline) {
    return fanOut.ask(
        harnesses.all(),
        deadline,
        opened -> {
          HarnessInfo.Builder info = HarnessInfo.builder(opened.id());
          opened.harness().probe(info, deadline);
          return withRefusals(opened.id(), info);
        },
        (harness, error) ->
            withRefusals(harness, HarnessInfo.builder(harness).allClosed(error.getMessage())));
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
