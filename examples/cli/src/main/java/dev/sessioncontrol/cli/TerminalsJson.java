package dev.sessioncontrol.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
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
    print(withSessions(object(), "sessions", sessions));
  }

  @Override
  public void session(SupervisedSession session) {
    print(toJson(session));
  }

  @Override
  public void pane(PaneOutput output) {
    ObjectNode json = object().put("output", output.text());
    output.inputBox().ifPresent(box -> json.put("input_box", TerminalsOutput.word(box)));
    print(json);
  }

  @Override
  public void deleted(SupervisedSession session, boolean paneEnded) {
    print(object().put("removed", session.id().toString()).put("pane_ended", paneEnded));
  }

  @Override
  public void reaped(ReapOutcome reaped) {
    ObjectNode json =
        withSessions(
            withSessions(object(), "removed", reaped.removed()), "stopped", reaped.stopped());
    reaped.skipped().ifPresent(why -> json.put("skipped", why));
    print(json);
  }

  @Override
  public void discovered(DiscoveryOutcome discovered) {
    ObjectNode json = withSessions(object(), "adopted", discovered.adopted());
    discovered.skipped().ifPresent(why -> json.put("skipped", why));
    print(json);
  }

  @Override
  public void events(List<HookEvent> events) {
    ObjectNode json = object();
    ArrayNode list = json.putArray("events");
    for (HookEvent event : events) {
      list.addObject()
          .put("sequence", event.sequence())
          .put("session", event.session().toString())
          .put("event", event.type().wireName())
          .put("at", event.time().toString())
          .putRawValue("payload", new RawValue(event.payload()));
    }
    print(json);
  }

  @Override
  public void listening(URI address) {
    print(object().put("listening", address.toString()));
  }

  private static ObjectNode withSessions(
      ObjectNode json, String key, List<SupervisedSession> sessions) {
    json.putArray(key).addAll(sessions.stream().map(TerminalsJson::toJson).toList());
    return json;
  }

  private static ObjectNode toJson(SupervisedSession session) {
    ObjectNode json =
        object()
            .put("id", session.id().toString())
            .put("name", session.name())
            .put("status", TerminalsOutput.word(session.status()))
            .put("origin", TerminalsOutput.word(session.origin()))
            .put("created_at", session.createdAt().toString())
            .put("last_seen", session.lastSeen().toString())
            .put("active_delegations", session.activeDelegations());
    session.harness().ifPresent(harness -> json.put("harness", harness.value()));
    session.project().ifPresent(project -> json.put("project", project));
    session.projectPath().ifPresent(path -> json.put("project_path", path));
    session.cwd().ifPresent(workdir -> json.put("workdir", workdir));
    session.pid().ifPresent(pid -> json.put("pid", pid));
    session.pausedAt().ifPresent(at -> json.put("paused_at", at.toString()));
    session.pauseSummary().ifPresent(summary -> json.put("pause_summary", summary));
    return json;
  }

  private static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  private void print(ObjectNode json) {
    terminal.json(json.toString());
  }
}
