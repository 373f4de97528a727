package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Pruning;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.UsageReport;
import java.util.Iterator;
import java.util.List;

/** Prints results, for a person or for a program. */
interface Output {
  void page(SessionPage page, SessionQuery query);

  void hits(SearchPage page, SearchQuery query);

  void usage(UsageReport report, SessionQuery query, UsageReport.By by, boolean bySize);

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

  void backup(SessionBackup backup);

  /** Reports a conversation that a dry run of {@code backup} has chosen. */
  void backupPlan(SessionRow row, boolean onlyIfChanged);

  void backups(List<SessionBackup> backups, List<Notice> unreadable);

  /** Reports the backups that are gone or, if not {@code isDone}, that would be. */
  void discarded(List<SessionBackup> backups, List<Notice> unreadable, boolean isDone);

  /** Reports an installation, and how far it has come. */
  void setup(SdkInstallation sdk, SetupCommand.Progress progress);

  void error(SessionMutation mutation, SessionControlException error);

  void error(SessionControlException error);
}
