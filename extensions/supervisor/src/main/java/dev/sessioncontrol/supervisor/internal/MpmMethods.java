package dev.sessioncontrol.supervisor.internal;

import static dev.sessioncontrol.server.ParamType.INTEGER;
import static dev.sessioncontrol.server.ParamType.JSON;
import static dev.sessioncontrol.server.ParamType.TEXT;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.JsonValues.LeastEscaped;
import dev.sessioncontrol.json.internal.ValueWriter;
import dev.sessioncontrol.server.MethodException;
import dev.sessioncontrol.server.Params;
import dev.sessioncontrol.server.ServerMethod;
import dev.sessioncontrol.supervisor.HookType;
import dev.sessioncontrol.supervisor.PaneInput;
import dev.sessioncontrol.supervisor.PaneOutput;
import dev.sessioncontrol.supervisor.Registration;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.Supervisor;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code mpm.*} methods, each defined once for every transport. */
public record MpmMethods(Supervisor supervisor) {
  private static final int DEFAULT_LINES = 50;

  public List<ServerMethod> all() {
    return List.of(
        method("sessions.list", "GET", "/sessions")
            .optional("project", TEXT)
            .build(answering(this::list)),
        registration("sessions.register", "/sessions"),
        registration("sessions.connect", "/api/v1/sessions/connect"),
        onSession("sessions.get", "GET", "")
            .build(answering(params -> MpmValues.session(supervisor.get(id(params))))),
        onSession("sessions.delete", "DELETE", "").build(answering(this::delete)),
        onSession("sessions.pause", "POST", "/pause")
            .optional("summary", TEXT)
            .build(answering(this::pause)),
        onSession("sessions.resume", "POST", "/resume").build(answering(this::resume)),
        onSession("sessions.command", "POST", "/command")
            .required("command", TEXT)
            .optional("compress", TEXT)
            .build(answering(this::command)),
        onSession("sessions.type", "POST", "/type")
            .required("input", JSON)
            .optional("compress", TEXT)
            .build(answering(this::type)),
        reading("sessions.output", "/output"),
        reading("sessions.pane", "/pane"),
        onSession("sessions.set_pid", "PATCH", "/pid")
            .required("pid", INTEGER)
            .build(answering(this::setPid)),
        method("sessions.reap", "DELETE", "/sessions/dead")
            .build(answering(params -> MpmValues.reaped(supervisor.reap()))),
        method("sessions.discover", "POST", "/sessions/discover")
            .build(answering(params -> MpmValues.discovered(supervisor.discover()))),
        onSession("sessions.events_poll", "GET", "/events/poll")
            .optional("cursor", INTEGER)
            .build(
                answering(
                    params -> MpmValues.events(supervisor.events(id(params), cursor(params))))),
        method("events.poll", "GET", "/events/poll")
            .optional("cursor", INTEGER)
            .build(answering(params -> MpmValues.events(supervisor.events(cursor(params))))),
        method("hooks.ingest", "POST", "/hooks")
            .required("session_id", TEXT)
            .required("event", TEXT)
            .optional("payload", JSON)
            .build(answering(this::ingest)));
  }

  private static ServerMethod.Builder method(String name, String verb, String path) {
    return ServerMethod.builder("mpm." + name, verb, path);
  }

  private static ServerMethod.Builder onSession(String name, String verb, String subpath) {
    return method(name, verb, "/sessions/{id}" + subpath).required("id", TEXT);
  }

  private ServerMethod registration(String name, String path) {
    return method(name, "POST", path)
        .required("project", TEXT)
        .optional("project_path", TEXT)
        .optional("name", TEXT)
        .optional("workdir", TEXT)
        .optional("harness", TEXT)
        .optional("args", JSON)
        .build(answering(this::register));
  }

  private ServerMethod reading(String name, String subpath) {
    return onSession(name, "GET", subpath)
        .optional("lines", INTEGER)
        .optional("compress", TEXT)
        .build(answering(this::output));
  }

  private static ServerMethod.Handler answering(ServerMethod.Handler handler) {
    return params -> {
      try {
        return handler.handle(params);
      } catch (SessionControlException e) {
        throw MpmValues.error(e);
      }
    };
  }

  private Object list(Params params) {
    // Every project_path is absolute, so a label matches none.
    List<SupervisedSession> sessions =
        params
            .optionalText("project")
            .map(project -> path("project", project))
            .map(
                project ->
                    project.isAbsolute() ? supervisor.list(project) : List.<SupervisedSession>of())
            .orElseGet(supervisor::list);
    return Map.of("sessions", sessions.stream().map(MpmValues::session).toList());
  }

  private Object register(Params params) {
    Registration.Builder request =
        Registration.builder(params.text("project"))
            .projectPath(folder(params, "project_path"))
            .name(params.optionalText("name").orElse(null))
            .cwd(folder(params, "workdir"));
    params.optionalText("harness").map(HarnessId::of).ifPresent(request::harness);
    params.json("args").map(MpmMethods::words).ifPresent(request::arguments);
    SupervisedSession session = supervisor.register(request.build());
    return JsonMap.of("id", session.id()).with("name", session.name());
  }

  private Object delete(Params params) {
    UUID id = id(params);
    supervisor.delete(id);
    return Map.of("removed", id.toString());
  }

  private Object pause(Params params) {
    SupervisedSession paused =
        supervisor.pause(idOrName(params), params.optionalText("summary").orElse(null));
    return JsonMap.of("paused", true)
        .with("session_id", paused.id())
        .withOrNull("summary", paused.pauseSummary());
  }

  private Object resume(Params params) {
    supervisor.resume(idOrName(params));
    return Map.of("resumed", true);
  }

  private Object command(Params params) {
    return sent(params, id -> supervisor.command(id, params.text("command")));
  }

  private Object type(Params params) {
    List<PaneInput> input = MpmValues.input(params.json("input").orElse(null));
    return sent(params, id -> supervisor.type(id, input));
  }

  private Object sent(Params params, Function<UUID, PaneOutput> typing) {
    String level = compression(params);
    return JsonMap.of("sent", true).withAll(MpmValues.sized(typing.apply(idOrName(params)), level));
  }

  private Object output(Params params) {
    String level = compression(params);
    int lines = Panes.checkedLines(params.optionalInteger("lines").orElse(DEFAULT_LINES));
    PaneOutput output = supervisor.output(idOrName(params), lines);
    return MpmValues.sized(output, level)
        .with("lines", lines)
        .withOrNull("input_box", output.inputBox().map(ValueWriter::word));
  }

  private Object setPid(Params params) {
    SupervisedSession session = supervisor.setPid(id(params), params.integer("pid"));
    return JsonMap.of("session_id", session.id()).withOrNull("pid", session.pid());
  }

  private Object ingest(Params params) {
    String event = params.text("event");
    HookType type =
        HookType.fromWireName(event)
            .orElseThrow(
                () -> MethodException.badParams(Text.quoted(event) + " is not a hook event"));
    String payload = JsonValues.write(new LeastEscaped(params.json("payload").orElse(null)));
    supervisor.ingest(id(params.text("session_id")), type, payload);
    return Map.of("accepted", event);
  }

  private UUID idOrName(Params params) {
    return supervisor.resolve(params.text("id")).id();
  }

  private static UUID id(Params params) {
    return id(params.text("id"));
  }

  private static UUID id(String text) {
    return Names.id(text).orElseThrow(() -> SupervisorErrors.malformedId(text));
  }

  private static long cursor(Params params) {
    return params.optionalInteger("cursor").orElse(0);
  }

  private static String compression(Params params) {
    String level = params.optionalText("compress").orElse("off");
    if (!level.equals("off") && !level.equals("trim")) {
      throw Checks.badArgument(
          "compress " + Text.quoted(level) + " is not offered. Use off or trim.");
    }
    return level;
  }

  private static List<String> words(Object value) {
    if (value instanceof List<?> list && list.stream().allMatch(String.class::isInstance)) {
      return list.stream().map(String.class::cast).toList();
    }
    throw MethodException.badParams("args must be a list of strings");
  }

  /** A relative path would be taken from the server's folder, which the caller cannot know. */
  private static @Nullable Path folder(Params params, String name) {
    Path folder = params.optionalText(name).map(text -> path(name, text)).orElse(null);
    Checks.require(folder == null || folder.isAbsolute(), name + " must be an absolute path.");
    return folder;
  }

  private static Path path(String name, String text) {
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw Checks.badArgument(name + " is not a path: " + e.getReason() + ".");
    }
  }
}
