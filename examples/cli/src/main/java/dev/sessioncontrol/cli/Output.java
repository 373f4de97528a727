package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Pruning;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.TranscriptPage;
import java.util.Iterator;
import java.util.List;

/** Prints results, for a person or for a program. */
interface Output {
  void page(SessionPage page, SessionQuery query);

  void harnesses(List<HarnessInfo> harnesses);

  void harness(HarnessInfo harness);

  void transcript(TranscriptPage page);

  /**
   * Prints entries that come oldest first, and may be too many to hold. Context is only a notice.
   */
  void entries(Iterator<SessionEntry> entries);

  void resume(ResumeCommand command);

  void checkups(List<Checkup> checkups);

  /** Reports a conversation that a prune leaves alone. */
  void skipped(Pruning.Skip skip);

  void problem(SessionProblem problem);

  void plan(SessionPlan plan);

  void outcome(SessionMutationOutcome outcome);

  void error(SessionMutation mutation, SessionControlException error);

  void error(SessionControlException error);
}
