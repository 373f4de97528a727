package dev.sessioncontrol.server;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.json.SessionJson;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** The same conversations each time, behind a control that can also be read and connected to. */
final class World implements AutoCloseable {
  static final HarnessId MEMORY = HarnessId.of("memory");

  final InMemoryHarness harness = InMemoryHarness.of(MEMORY);
  final InMemoryHarness hermes = InMemoryHarness.of(HarnessId.HERMES);
  final List<String> log = new CopyOnWriteArrayList<>();
  final SessionControl control;
  volatile RuntimeException failure;
  private final SessionControl real;

  World() {
    this(Map.of());
  }

  /** Takes the control's variables. With no {@code HOME}, it has no folder for backups. */
  World(Map<String, String> environment) {
    real = LocalSessionControl.builder().environment(environment).adapters(harness, hermes).build();
    for (String id : List.of("a", "b", "busy", "source", "fork")) {
      harness.add(SessionRow.builder(ref(id), Instant.EPOCH).title("é " + id).build());
    }
    harness.add(SessionRow.builder(ref("child"), Instant.EPOCH).parent(ref("a")).build());
    harness.add(SessionRow.builder(ref("old"), Instant.EPOCH).archived(true).build());
    harness.setActivity(ref("busy"), Activity.BUSY);
    harness.addFork(ref("fork"), ref("source"));
    hermes.add(SessionRow.builder(SessionRef.of(HarnessId.HERMES, "h"), Instant.EPOCH).build());
    control =
        (SessionControl)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {SessionControl.class},
                (proxy, method, arguments) -> {
                  if (failure != null) {
                    throw failure;
                  }
                  try {
                    return switch (method.getName()) {
                      case "transcript" -> transcript(arguments);
                      case "resumeCommand" -> ResumeCommand.builder("/bin/agent").build();
                      case "connect" -> connect((SessionRef) arguments[0]);
                      default -> method.invoke(real, arguments);
                    };
                  } catch (InvocationTargetException e) {
                    throw e.getCause();
                  }
                });
  }

  static SessionRef ref(String id) {
    return SessionRef.of(MEMORY, id);
  }

  /** Returns every stored row, and what was done to connections and by added methods. */
  String state() {
    harness.setReadable(true);
    SessionQuery all = SessionQuery.builder().state(SessionQuery.State.ALL).children(true).build();
    return SessionJson.write(real.list(all)) + log;
  }

  /** Returns methods such as another extension would add. */
  List<ServerMethod> notes() {
    return List.of(
        ServerMethod.builder("notes.add", "POST", "/notes/{id}")
            .required("id", ParamType.TEXT)
            .optional("lines", ParamType.INTEGER)
            .optional("body", ParamType.JSON)
            .build(this::addNote),
        ServerMethod.builder("notes.sweep", "POST", "/notes/dead")
            .build(params -> log.add("swept")));
  }

  @Override
  public void close() {
    real.close();
  }

  private Object addNote(Params params) {
    if (params.text("id").equals("vetoed")) {
      throw MethodException.of(403, -32003, "vetoed by policy");
    }
    log.add(params.text("id"));
    return Arrays.asList(
        params.text("id"),
        params.optionalInteger("lines").orElse(50),
        params.json("body").orElse(null));
  }

  private static TranscriptPage transcript(Object[] arguments) {
    String asked = Arrays.toString(arguments);
    return TranscriptPage.of(
        List.of(TranscriptMessage.of(TranscriptMessage.Role.USER, asked, null)), null);
  }

  private LiveConnection connect(SessionRef ref) {
    log.add("connected");
    return new LiveConnection() {
      @Override
      public SessionRef ref() {
        return ref;
      }

      @Override
      public String send(String text, Duration timeout) {
        log.add(text);
        return "heard " + text;
      }

      @Override
      public void close() {
        log.add("closed");
      }
    };
  }
}
