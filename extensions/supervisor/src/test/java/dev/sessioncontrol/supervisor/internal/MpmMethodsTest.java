package dev.sessioncontrol.supervisor.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.server.MethodException;
import dev.sessioncontrol.supervisor.SupervisorMethods;
import dev.sessioncontrol.support.internal.Json;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The shapes of the methods' results. {@code ParityTest} takes them over the transports. */
class MpmMethodsTest extends OnFakeMachine {
  private Map<?, ?> call(String name, Object... params) {
    return (Map<?, ?>)
        SupervisorMethods.of(supervisor).stream()
            .filter(method -> method.name().equals("mpm." + name))
            .findFirst()
            .orElseThrow()
            .call(object(params));
  }

  private static JsonMap object(Object... keysAndValues) {
    JsonMap object = new JsonMap();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return object;
  }

  private void assertResult(Map<?, ?> result, String json) {
    assertThat(Json.parse(JsonValues.write(result))).isEqualTo(Json.parse(json.replace('\'', '"')));
  }

  private MethodException refused(String name, Object... params) {
    return assertThrows(MethodException.class, () -> call(name, params));
  }

  @Test
  void aRecordHasEveryKey() {
    String app = Path.of("/work/app").toAbsolutePath().toString();
    Object id = call("sessions.connect", "project", "label", "project_path", app).get("id");
    Instant at = supervisor.list().get(0).createdAt();
    String time =
        "{'secs_since_epoch':" + at.getEpochSecond() + ",'nanos_since_epoch':" + at.getNano() + "}";

    assertResult(
        call("sessions.get", "id", id),
        """
        {'id':'%1$s','tmux_name':'tm-app','status':'Starting','control':'Tmux','origin':'tmux','harness':null,
         'project':'label','project_path':'%3$s','workdir':'%3$s','pid':null,'active_delegations':0,
         'created_at':%2$s,'last_seen':%2$s,'paused_at':null,'pause_summary':null}\
        """
            .formatted(id, time, app.replace("\\", "\\\\")));
    assertResult(call("sessions.list", "project", "label"), "{'sessions':[]}");
    assertThat((List<?>) call("sessions.list", "project", app).get("sessions")).hasSize(1);
  }

  @Test
  void eachChangeSaysWhatItDid() {
    String id = register("agent").id().toString();

    assertResult(
        call("sessions.pause", "id", "agent", "summary", "s"),
        "{'paused':true,'session_id':'" + id + "','summary':'s'}");
    assertResult(call("sessions.resume", "id", "agent"), "{'resumed':true}");
    assertResult(
        call("sessions.set_pid", "id", id, "pid", 9L), "{'session_id':'" + id + "','pid':9}");
    assertResult(call("sessions.reap"), "{'removed':0,'stopped':0,'skipped':'no server running.'}");
    assertResult(call("sessions.discover"), "{'discovered':0,'sessions':[],'skipped':null}");
    assertResult(call("sessions.delete", "id", id), "{'removed':'" + id + "'}");
  }

  @Test
  void outputEchoesItsLinesAndHasANullInputBoxWithNoPane() {
    register("agent");

    assertResult(
        call("sessions.pane", "id", "agent", "lines", 7L),
        "{'output':'','lines':7,'input_box':null,'original_bytes':0,'compressed_bytes':0,'compress_level':'off'}");
  }

  @Test
  void aCommandIsTrimmedOnRequestAndNotSentWithAnotherLevel() {
    call(
        "sessions.register",
        "project",
        "p",
        "name",
        "agent",
        "workdir",
        folder.toString(),
        "harness",
        "opencode",
        "args",
        List.of("a b"));
    assertThat(machine.script)
        .endsWith("exec " + ShellWords.join(List.of(AGENT.toString())) + " 'a b'");
    machine.screen = "é  \n❯ \n";

    for (String level : List.of("summarise", "caveman")) {
      assertThat(refused("sessions.command", "id", "agent", "command", "x", "compress", level))
          .hasMessageContaining(level);
    }
    assertThat(machine.actions).isEmpty();
    assertResult(
        call("sessions.command", "id", "agent", "command", "x", "compress", "trim"),
        "{'sent':true,'output':'é\\n"
            + "❯','original_bytes':9,'compressed_bytes':6,'compress_level':'trim'}");
    assertThat(call("sessions.output", "id", "agent").get("input_box")).isEqualTo("empty");
  }

  @Test
  void aPayloadComesBackAsItWent() {
    String id = UUID.randomUUID().toString();
    Object payload =
        object("a", Arrays.asList(1L, new BigDecimal("2.5"), null, true, "null"), "b", null);
    assertResult(call("events.poll"), "{'events':[]}");

    assertResult(
        call("hooks.ingest", "session_id", id, "event", "SessionStart", "payload", payload),
        "{'accepted':'SessionStart'}");

    Map<?, ?> event =
        (Map<?, ?>) ((List<?>) call("sessions.events_poll", "id", id).get("events")).get(0);
    assertThat(List.of(event.get("session"), event.get("event"), event.get("payload")))
        .containsExactly(id, "SessionStart", payload);
    assertResult(call("events.poll", "cursor", event.get("sequence")), "{'events':[]}");
  }

  @Test
  void whatWouldBeMisreadIsRefused() {
    String id = register("agent").id().toString();

    assertThat(refused("sessions.get", "id", "agent")).hasMessage("malformed session id: agent");
    assertThat(refused("sessions.delete", "id", "1-1-1-1-1"))
        .hasMessage("malformed session id: 1-1-1-1-1");
    assertThat(refused("sessions.output", "id", id, "lines", (1L << 32) + 5))
        .hasMessageContaining("lines must be");
    assertThat(refused("sessions.register", "project", "p", "workdir", "."))
        .hasMessageContaining("absolute");
    assertThat(refused("sessions.register", "project", "p", "workdir", "/\0"))
        .hasMessageContaining("not a path");
    assertThat(
            refused(
                "sessions.register", "project", "p", "workdir", folder.toString(), "args", "a b"))
        .hasMessageContaining("list of strings");
    assertThat(supervisor.list()).hasSize(1);
  }
}
