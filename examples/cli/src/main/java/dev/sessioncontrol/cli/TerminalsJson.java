package dev.sessioncontrol.cli;

import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.supervisor.DiscoveryOutcome;
import dev.sessioncontrol.supervisor.HookEvent;
import dev.sessioncontrol.supervisor.PaneOutput;
import dev.sessioncontrol.supervisor.ReapOutcome;
import dev.sessioncontrol.supervisor.SupervisedSession;
import java.net.URI;
import java.util.List;

/** Prints each of the supervisor's results as one line of JSON. What is unset is left out. */
record TerminalsJson(Terminal terminal) implements TerminalsOutput {
  @Override
  public void sessions(List<SupervisedSession> sessions) {
    terminal.json(new JsonMap().withEach("sessions", sessions, TerminalsJson::toJson));
  }

  @Override
  public void session(SupervisedSession session) {
    terminal.json(toJson(session));
  }

  @Override
  public void pane(PaneOutput output) {
    terminal.json(
        JsonMap.of("output", output.text())
            .with("input_box", output.inputBox().map(TerminalsOutput::word)));
  }

  @Override
  public void deleted(SupervisedSession session, boolean paneEnded) {
    terminal.json(JsonMap.of("removed", session.id()).with("pane_ended", paneEnded));
  }

  @Override
  public void reaped(ReapOutcome reaped) {
    terminal.json(
        new JsonMap()
            .withEach("removed", reaped.removed(), TerminalsJson::toJson)
            .withEach("stopped", reaped.stopped(), TerminalsJson::toJson)
            .with("skipped", reaped.skipped()));
  }

  @Override
  public void discovered(DiscoveryOutcome discovered) {
    terminal.json(
        new JsonMap()
            .withEach("adopted", discovered.adopted(), TerminalsJson::toJson)
            .with("skipped", discovered.skipped()));
  }

  @Override
  public void events(List<HookEvent> events) {
    terminal.json(new JsonMap().withEach("events", events, TerminalsJson::event));
  }

  @Override
  public void listening(URI address) {
    terminal.json(JsonMap.of("listening", address));
  }

  private static JsonMap event(HookEvent event) {
    return JsonMap.of("sequence", event.sequence())
        .with("session", event.session())
        .with("event", event.type().wireName())
        .with("at", event.time())
        .withOrNull("payload", JsonValues.parseStored(event.payload()));
  }

  private static JsonMap toJson(SupervisedSession session) {
    return JsonMap.of("id", session.id())
        .with("name", session.name())
        .with("status", TerminalsOutput.word(session.status()))
        .with("origin", TerminalsOutput.word(session.origin()))
        .with("created_at", session.createdAt())
        .with("last_seen", session.lastSeen())
        .with("active_delegations", session.activeDelegations())
        .with("harness", session.harness())
        .with("project", session.project())
        .with("project_path", session.projectPath())
        .with("workdir", session.cwd())
        .with("pid", session.pid())
        .with("paused_at", session.pausedAt())
        .with("pause_summary", session.pauseSummary());
  }
}
