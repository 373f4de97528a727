package dev.sessioncontrol.cli;

import static java.util.stream.Collectors.toMap;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.cli.FittedTable.Fit;
import dev.sessioncontrol.supervisor.DiscoveryOutcome;
import dev.sessioncontrol.supervisor.HookEvent;
import dev.sessioncontrol.supervisor.PaneOutput;
import dev.sessioncontrol.supervisor.ReapOutcome;
import dev.sessioncontrol.supervisor.SupervisedSession;
import java.net.URI;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Prints the supervisor's results for a person.
 *
 * @param registry gives the sessions whose names stand in for their ids on a terminal
 */
record TerminalsText(Terminal terminal, Display display, Supplier<List<SupervisedSession>> registry)
    implements TerminalsOutput {
  @Override
  public void sessions(List<SupervisedSession> sessions) {
    if (sessions.isEmpty()) {
      terminal.note("No sessions.");
    } else if (display.isTerminal()) {
      printFitted(sessions);
    } else {
      printWhole(sessions);
    }
  }

  private void printFitted(List<SupervisedSession> sessions) {
    new FittedTable<SupervisedSession>(display)
        .column("NAME", Fit.TEXT, Style.PLAIN, SupervisedSession::name)
        .column("STATUS", Fit.WHOLE, Style.PLAIN, each -> TerminalsOutput.word(each.status()))
        .column("HARNESS", Fit.OPTIONAL, Style.NAME, TerminalsText::harness)
        .column("FOLDER", Fit.PATH, Style.FAINT, each -> display.folder(folder(each)))
        .column(
            "PAUSED", Fit.OPTIONAL, Style.FAINT, each -> each.pausedAt().map(Times::ago).orElse(""))
        .column("PID", Fit.OPTIONAL, Style.FAINT, TerminalsText::pid)
        .lines(sessions)
        .forEach(terminal::print);
  }

  private void printWhole(List<SupervisedSession> sessions) {
    Table table = new Table("NAME", "STATUS", "HARNESS", "PID", "ID", "FOLDER", "PAUSED AT");
    for (SupervisedSession session : sessions) {
      table.add(
          session.name(),
          TerminalsOutput.word(session.status()),
          harness(session),
          pid(session),
          session.id().toString(),
          folder(session),
          session.pausedAt().map(Instant::toString).orElse(""));
    }
    table.lines().forEach(terminal::print);
  }

  @Override
  public void session(SupervisedSession session) {
    sessions(List.of(session));
    if (display.isTerminal()) {
      terminal.print(display.line().add("ID: ").add(Style.ID, session.id().toString()));
    }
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
    if (events.isEmpty()) {
      terminal.note("No events.");
    } else if (display.isTerminal()) {
      printFittedEvents(events);
    } else {
      printWholeEvents(events);
    }
  }

  private void printFittedEvents(List<HookEvent> events) {
    Map<UUID, String> names =
        registry.get().stream().collect(toMap(SupervisedSession::id, SupervisedSession::name));
    new FittedTable<HookEvent>(display)
        .column("N", Fit.FIGURE, Style.FAINT, event -> Long.toString(event.sequence()))
        .column("EVENT", Fit.WHOLE, Style.PLAIN, event -> event.type().wireName())
        .column("WHEN", Fit.WHOLE, Style.FAINT, event -> Times.ago(event.time()))
        .column(
            "SESSION",
            Fit.TEXT,
            Style.NAME,
            event -> names.getOrDefault(event.session(), event.session().toString()))
        .column("PAYLOAD", Fit.TEXT, Style.FAINT, HookEvent::payload)
        .lines(events)
        .forEach(terminal::print);
  }

  private void printWholeEvents(List<HookEvent> events) {
    Table table = new Table("N", "AT", "SESSION", "EVENT", "PAYLOAD");
    for (HookEvent event : events) {
      table.add(
          Long.toString(event.sequence()),
          event.time().truncatedTo(ChronoUnit.SECONDS).toString(),
          event.session().toString(),
          event.type().wireName(),
          event.payload());
    }
    table.lines().forEach(terminal::print);
  }

  @Override
  public void listening(URI address) {
    terminal.print("Taking hooks on " + address + ". Press Ctrl+C to stop.");
  }

  private static String harness(SupervisedSession session) {
    return session.harness().map(HarnessId::value).orElse("");
  }

  private static String pid(SupervisedSession session) {
    return session.pid().map(String::valueOf).orElse("");
  }

  private static String folder(SupervisedSession session) {
    return session.cwd().or(session::projectPath).orElse("");
  }
}
