package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionQuery;
import java.util.List;

/** Prints results, for a person or for a program. */
interface Output {
  void page(SessionPage page, SessionQuery query);

  void harnesses(List<HarnessInfo> harnesses);

  void harness(HarnessInfo harness);

  void plan(SessionPlan plan);

  void outcome(SessionMutationOutcome outcome);

  void error(SessionMutation mutation, SessionControlException error);

  void error(SessionControlException error);
}
