package dev.sessioncontrol.supervisor.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.server.HttpBinding;
import dev.sessioncontrol.server.ServerMethod;
import dev.sessioncontrol.server.SessionServer;
import dev.sessioncontrol.supervisor.Supervisor;
import dev.sessioncontrol.supervisor.SupervisorMethods;
import dev.sessioncontrol.support.internal.Json;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnixDomainSocketAddress;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** One scenario on each transport, against a registry of its own. */
class ParityTest extends OnFakeMachine {
  private static final String BEARER = "made-up-token-of-the-server";
  private static final String UNKNOWN = "00000000-0000-4000-8000-000000000000";
  private static final Map<Integer, Integer> STATUS_OF_CODE =
      Map.of(-32602, 400, -32004, 404, -32009, 409, -32006, 422, -32002, 503);
  private static final Map<String, String> ROUTES =
      """
      sessions.list GET /sessions
      sessions.register POST /sessions
      sessions.connect POST /api/v1/sessions/connect
      sessions.get GET /sessions/{id}
      sessions.delete DELETE /sessions/{id}
      sessions.pause POST /sessions/{id}/pause
      sessions.resume POST /sessions/{id}/resume
      sessions.command POST /sessions/{id}/command
      sessions.type POST /sessions/{id}/type
      sessions.output GET /sessions/{id}/output
      sessions.pane GET /sessions/{id}/pane
      sessions.set_pid PATCH /sessions/{id}/pid
      sessions.reap DELETE /sessions/dead
      sessions.discover POST /sessions/discover
      sessions.events_poll GET /sessions/{id}/events/poll
      events.poll GET /events/poll
      hooks.ingest POST /hooks\
      """
          .lines()
          .map(line -> line.split(" ", 2))
          .collect(Collectors.toMap(words -> "mpm." + words[0], words -> words[1]));

  private final HttpClient http =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

  /** An answer as HTTP gives it. */
  private record Answer(int status, JsonNode body) {}

  private interface Transport {
    Answer send(String method, JsonNode params) throws Exception;
  }

  /** Takes one transport through every method, and notes each answer. */
  private final class Scenario {
    final List<String> notes = new ArrayList<>();
    final Set<String> called = new HashSet<>();
    private final Transport transport;

    Scenario(Transport transport) {
      this.transport = transport;
    }

    JsonNode expect(int status, String method, String params) throws Exception {
      Answer answer = transport.send("mpm." + method, Json.parse(params.replace('\'', '"')));
      assertThat(answer.status()).as("%s %s: %s", method, params, answer).isEqualTo(status);
      called.add("mpm." + method);
      notes.add(
          method
              + " "
              + Json.write(answer.body())
                  .replaceAll("\\p{XDigit}{8}-[-\\p{XDigit}]{27}", "ID")
                  .replaceAll("_epoch\":\\d+", "_epoch"));
      return answer.body();
    }

    String error(int status, String method, String params) throws Exception {
      return expect(status, method, params).path("error").asText();
    }

    void succeed(FakeMachine on) throws Exception {
      for (String method :
          List.of("sessions.list", "events.poll", "sessions.reap", "sessions.discover")) {
        expect(200, method, "null");
      }
      String id =
          expect(
                  200,
                  "sessions.register",
                  "{'project':'p','name':'é one','workdir':'" + folder + "'}")
              .path("id")
              .asText();
      String other =
          expect(200, "sessions.connect", "{'project':'p','project_path':'/a b/c+d'}")
              .path("id")
              .asText();
      on.screen = "line  \n❯ draft\n";
      assertThat(expect(200, "sessions.list", "{'project':'/a b/c+d'}").path("sessions"))
          .hasSize(1);
      expect(200, "sessions.pause", "{'id':'é one','summary':'s'}");
      expect(200, "sessions.get", "{'id':'" + id + "'}");
      expect(200, "sessions.resume", "{'id':'" + id + "'}");
      expect(200, "sessions.command", "{'id':'é one','command':'日本語 &=?','compress':'trim'}");
      expect(200, "sessions.type", "{'id':'é one','input':[{'key':'up'},{'text':'Up'}]}");
      assertThat(on.actions).endsWith("press %1 Up", "paste %1 Up");
      for (String input :
          List.of("'Up'", "['Up']", "[{'key':'Upp'}]", "[{'key':'Up','text':'a'}]")) {
        error(400, "sessions.type", "{'id':'é one','input':" + input + "}");
      }
      expect(200, "sessions.output", "{'id':'" + id + "','lines':1}");
      expect(200, "sessions.pane", "{'id':'" + other + "'}");
      expect(
          200,
          "hooks.ingest",
          "{'session_id':'" + id + "','event':'Stop','payload':{'a':[1,2.5,null]}}");
      assertThat(expect(200, "sessions.events_poll", "{'id':'" + id + "'}").at("/events/0/payload"))
          .hasToString("{\"a\":[1,2.5,null]}");
      assertThat(expect(200, "events.poll", "{'cursor':1}").path("events")).isEmpty();
      expect(200, "sessions.set_pid", "{'id':'" + id + "','pid':4294967295}");
      expect(200, "sessions.delete", "{'id':'" + other + "'}");
      assertThat(expect(200, "sessions.reap", "{}").path("stopped").asInt()).isOne();
      on.run(30, 1, "/usr/bin/claude");
      expect(200, "sessions.discover", "{}");
      notes.addAll(on.actions);
    }

    void fail(FakeMachine on) throws Exception {
      JsonNode before = expect(200, "sessions.list", "{}");
      JsonNode events = expect(200, "events.poll", "{}");
      assertThat(error(400, "sessions.get", "{'id':'nope'}"))
          .isEqualTo("malformed session id: nope");
      for (String method : List.of("sessions.get", "sessions.output", "sessions.set_pid")) {
        assertThat(
                error(
                    404,
                    method,
                    "{'id':'" + UNKNOWN + (method.endsWith("pid") ? "','pid':1}" : "'}")))
            .isEqualTo("session not found: " + UNKNOWN);
      }
      assertThat(error(409, "sessions.resume", "{'id':'é one'}"))
          .startsWith("session not active: ");
      assertThat(error(409, "sessions.command", "{'id':'é one','command':'x'}"))
          .endsWith("(status: Stopped)");
      assertThat(error(400, "hooks.ingest", "{'session_id':'" + UNKNOWN + "','event':'Nope'}"))
          .startsWith("params do not decode");
      error(400, "hooks.ingest", "{'session_id':'nope','event':'SessionStart'}");
      error(400, "sessions.register", "{'project':7}");
      error(422, "sessions.register", "{'project':'p','harness':'codex','workdir':'/'}");
      on.failing.put("release", Reason.DOOR_FAILED);
      error(503, "sessions.register", "{'project':'p','workdir':'/'}");
      assertThat(expect(200, "sessions.list", "{}")).isEqualTo(before);
      assertThat(expect(200, "events.poll", "{}")).isEqualTo(events);
    }
  }

  @Test
  @DisabledOnOs(
      value = OS.WINDOWS,
      disabledReason = "one of the transports is the socket, on which no server listens there")
  void everyMethodAnswersAlikeAndLeavesTheSameStateOnEveryTransport() throws Exception {
    List<List<String>> notes = new ArrayList<>();
    for (String name : List.of("http", "socket", "stdio")) {
      FakeMachine on = new FakeMachine();
      try (Supervisor served = supervisor(folder.resolve(name), on);
          SessionControl control = control();
          SessionServer server =
              SessionServer.builder(control).methods(SupervisorMethods.of(served)).build()) {
        Scenario scenario =
            new Scenario(
                name.equals("http")
                    ? overHttp(server, BEARER)
                    : name.equals("socket") ? overSocket(server) : overStreams(server));
        scenario.succeed(on);
        scenario.fail(on);
        assertThat(scenario.called).isEqualTo(ROUTES.keySet());
        notes.add(scenario.notes);
      }
    }

    assertThat(notes.get(0)).isEqualTo(notes.get(1)).isEqualTo(notes.get(2));
  }

  @Test
  void thereAreExactlyThese17() {
    assertThat(
            SupervisorMethods.of(supervisor).stream()
                .collect(
                    Collectors.toMap(
                        ServerMethod::name, method -> method.httpVerb() + " " + method.httpPath())))
        .hasSize(17)
        .isEqualTo(ROUTES);
  }

  @Test
  void aFilterOfTheWrongTypeListsNothingAndALaunchTokenOpensNoMethod() throws Exception {
    launch("agent");
    try (SessionControl control = control();
        SessionServer server =
            SessionServer.builder(control).methods(SupervisorMethods.of(supervisor)).build()) {
      assertThat(new Scenario(overStreams(server)).error(400, "sessions.list", "{'project':7}"))
          .startsWith("params do not decode");
      new Scenario(overHttp(server, machine.claim().token())).expect(401, "sessions.list", "{}");
    }
  }

  private static SessionControl control() {
    return LocalSessionControl.builder().environment(Map.of()).build();
  }

  private Transport overHttp(SessionServer server, String token) throws IOException {
    URI origin =
        server.listen(
            HttpBinding.builder(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), BEARER)
                .build());
    return (method, params) -> {
      String[] route = ROUTES.get(method).split(" ", 2);
      ObjectNode body = Json.object();
      StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
      params.forEachEntry(
          (key, value) -> {
            String text = URLEncoder.encode(value.asText(), UTF_8).replace("+", "%20");
            if (key.equals("id")) {
              route[1] = route[1].replace("{id}", text);
            } else if (route[0].equals("GET") || key.equals("compress")) {
              query.add(key + "=" + text);
            } else {
              body.set(key, value);
            }
          });
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(origin + route[1] + query))
              .header("Authorization", "Bearer " + token)
              .header("Content-Type", "application/json")
              .method(
                  route[0],
                  HttpRequest.BodyPublishers.ofString(body.isEmpty() ? "" : Json.write(body)))
              .build();
      HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
      return new Answer(response.statusCode(), Json.parse(response.body()));
    };
  }

  private Transport overSocket(SessionServer server) throws IOException {
    Path socket = folder.resolve("run/s");
    server.listen(socket);
    return (method, params) -> {
      try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
        Channels.newOutputStream(channel).write(request(method, params));
        return answer(new BufferedReader(Channels.newReader(channel, UTF_8)).readLine());
      }
    };
  }

  private static Transport overStreams(SessionServer server) {
    return (method, params) -> {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      server.serve(new ByteArrayInputStream(request(method, params)), out);
      return answer(out.toString(UTF_8));
    };
  }

  private static byte[] request(String method, JsonNode params) {
    return (Json.write(
                Json.object()
                    .put("jsonrpc", "2.0")
                    .put("id", 1)
                    .put("method", method)
                    .set("params", params))
            + "\n")
        .getBytes(UTF_8);
  }

  private static Answer answer(String line) {
    JsonNode reply = Json.parse(line);
    return reply.has("result")
        ? new Answer(200, reply.get("result"))
        : new Answer(
            STATUS_OF_CODE.get(reply.at("/error/code").asInt()),
            Json.object().set("error", reply.at("/error/message")));
  }
}
