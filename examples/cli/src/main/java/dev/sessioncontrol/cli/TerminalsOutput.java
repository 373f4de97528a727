package dev.sessioncontrol.cli;

import dev.sessioncontrol.supervisor.DiscoveryOutcome;
import dev.sessioncontrol.supervisor.HookEvent;
import dev.sessioncontrol.supervisor.PaneOutput;
import dev.sessioncontrol.supervisor.ReapOutcome;
import dev.sessioncontrol.supervisor.SupervisedSession;
import java.net.URI;
import java.util.List;
import java.util.Locale;

/** Prints the supervisor's results, for a person or for a program. */
interface TerminalsOutput {
  void sessions(List<SupervisedSession> sessions);

  void session(SupervisedSession session);

  void pane(PaneOutput output);

  void deleted(SupervisedSession session, boolean paneEnded);

  void reaped(ReapOutcome reaped);

  void discovered(DiscoveryOutcome discovered);

  void events(List<HookEvent> events);

  void listening(URI address);

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
