package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.supervisor.DiscoveryOutcome;
import dev.sessioncontrol.supervisor.HookEvent;
import dev.sessioncontrol.supervisor.PaneOutput;
import dev.sessioncontrol.supervisor.ReapOutcome;
import dev.sessioncontrol.supervisor.SupervisedSession;
import java.net.URI;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Prints the supervisor's results for a person. */
record TerminalsText(Terminal terminal) implements TerminalsOutput {
  @Override
  public void sessions(List<SupervisedSession> sessions) {
    Table table = new Table("NAME", "STATUS", "HARNESS", "PID", "ID", "FOLDER", "PAUSED AT");
    for (SupervisedSession session : sessions) {
      table.add(
          session.name(),
          TerminalsOutput.word(session.status()),
          session.harness().map(HarnessId::value).orElse(""),
          session.pid().map(String::valueOf).orElse(""),
          session.id().toString(),
          session.cwd().or(session::projectPath).orElse(""),
          session.pausedAt().map(Instant::toString).orElse(""));
    }
    print(table, "No sessions.");
  }

  @Override
  public void session(SupervisedSession session) {
    sessions(List.of(session));
    session
        .pauseSummary()
        .filter(summary -> !summary.isEmpty())
        .ifPresent(summary -> terminal.print("Summary: " + summary));
  }

  @Override
  public void pane(PaneOutput output) {
    output.text().lines().map(String::stripTrailing).forEach(terminal::print);
  }

  @Override
  public void deleted(SupervisedSession session, boolean paneEnded) {
    terminal.print(
        "Dropped "
            + session.name()
            + (paneEnded ? " and ended its pane." : ". No pane was ended."));
  }

  @Override
  public void reaped(ReapOutcome reaped) {
    reaped
        .removed()
        .forEach(
            session -> terminal.print("Removed " + session.name() + ": tmux no longer has it."));
    reaped
        .stopped()
        .forEach(session -> terminal.print("Stopped " + session.name() + ": its agent has ended."));
    if (reaped.removed().isEmpty() && reaped.stopped().isEmpty()) {
      terminal.note("Nothing was reaped.");
    }
    reaped
        .skipped()
        .ifPresent(why -> terminal.note("Warning: some sessions could not be checked. " + why));
  }

  @Override
  public void discovered(DiscoveryOutcome discovered) {
    if (discovered.adopted().isEmpty()) {
      terminal.note("No new agents.");
    } else {
      sessions(discovered.adopted());
    }
    discovered.skipped().ifPresent(why -> terminal.note("Warning: " + why));
  }

  @Override
  public void events(List<HookEvent> events) {
    Table table = new Table("N", "AT", "SESSION", "EVENT", "PAYLOAD");
    for (HookEvent event : events) {
      table.add(
          Long.toString(event.sequence()),
          event.time().truncatedTo(ChronoUnit.SECONDS).toString(),
          event.session().toString(),
          event.type().wireName(),
          event.payload());
    }
    print(table, "No events.");
  }

  @Override
  public void listening(URI address) {
    terminal.print("Taking hooks on " + address + ". Press Ctrl+C to stop.");
  }

  private void print(Table table, String ifEmpty) {
    List<String> lines = table.lines();
    lines.forEach(terminal::print);
    if (lines.isEmpty()) {
      terminal.note(ifEmpty);
    }
  }
}
