package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.copilot.CopilotAdapter;
import dev.sessioncontrol.copilot.internal.SdkServer;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import dev.sessioncontrol.support.internal.process.RpcProgram;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/**
 * A real Copilot CLI in a throw-away home, on the mock model. To spare its starts, {@link #create}
 * and {@link #addTurn} copy a session and a turn that it has made once.
 */
final class RealCopilot implements SafetyFixture {
  static final String VERSION = "1.0.102";

  private static final Pattern ANY_UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** The files of a session with one turn, whose texts are words to be replaced. */
  private record Original(String id, String workspace, List<String> events) {}

  private static Original original;

  final Lab lab;
  final Path program = Lab.installed("copilot-" + VERSION + "/bin/copilot");
  final MockModel model = new MockModel();
  final Path home;
  private final ChildProcesses children = new ChildProcesses();
  private final BlockingQueue<JsonNode> turnsEnded = new LinkedBlockingQueue<>();
  private RpcProgram server;

  RealCopilot(Path folder) throws IOException {
    lab = new Lab(folder);
    home = lab.home.resolve(".copilot");
    lab.putFirstOnPath(program.getParent());
    lab.environment.putAll(
        Map.of(
            // The program unpacks itself on its first start, which all tests share.
            "COPILOT_PKG_CACHE_HOME", Path.of("target", "copilot").toAbsolutePath().toString(),
            "COPILOT_AUTO_UPDATE", "false",
            "COPILOT_OFFLINE", "true",
            "COPILOT_PROVIDER_BASE_URL", model.url() + "/v1",
            "COPILOT_PROVIDER_API_KEY", "made-up",
            "COPILOT_MODEL", "mock"));
  }

  /** Sends a request as a client of the SDK would, through one server. */
  JsonNode call(String method, Map<String, Object> params) {
    Deadline deadline = Deadline.after(Duration.ofSeconds(90));
    if (server == null) {
      List<String> arguments = List.of("--headless", "--stdio");
      Command command =
          new Command(new Program(program, "copilot"), arguments, lab.environment, lab.project);
      RpcHandler handler =
          new RpcHandler() {
            @Override
            public void onNotification(String name, JsonNode said) {
              if (said.at("/event/type").asText().equals("session.idle")) {
                turnsEnded.add(said);
              }
            }
          };
      server = RpcProgram.start(children, command, new SdkServer(), handler, deadline);
    }
    return server.call(method, Lab.JSON.valueToTree(params), deadline);
  }

  JsonNode call(String method, SessionRef ref) {
    return call(method, Map.of("sessionId", ref.id()));
  }

  /** Opens a session by {@code session.create} or {@code session.resume}. */
  SessionRef hold(String method, String id) {
    call(
        method,
        Map.of(
            "sessionId",
            id,
            "workingDirectory",
            lab.project.toString(),
            "model",
            "mock",
            "streaming",
            true,
            "provider",
            Map.of("baseUrl", model.url() + "/v1", "apiKey", "made-up")));
    call("session.permissions.setApproveAll", Map.of("sessionId", id, "enabled", true));
    return SessionRef.of(HarnessId.COPILOT, id);
  }

  void prompt(SessionRef ref, String text) throws InterruptedException {
    call("session.send", Map.of("sessionId", ref.id(), "prompt", text));
    awaitEndOfTurn();
  }

  void awaitEndOfTurn() throws InterruptedException {
    assertThat(turnsEnded.poll(90, TimeUnit.SECONDS)).as("the end of the turn").isNotNull();
  }

  Path folder(SessionRef ref) {
    return home.resolve("session-state").resolve(ref.id());
  }

  @Override
  public SessionRef create(String title) throws Exception {
    return create(UUID.randomUUID().toString(), title);
  }

  SessionRef create(String id, String title) throws Exception {
    SessionRef ref = SessionRef.of(HarnessId.COPILOT, id);
    Files.writeString(
        Files.createDirectories(folder(ref)).resolve("workspace.yaml"),
        original()
            .workspace()
            .replace(original().id(), id)
            .replace("THE_PROJECT", lab.project.toString())
            .replace("THE_PROMPT", Lab.JSON.writeValueAsString(title)));
    append(ref, original().events(), "hello", "ok");
    return ref;
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws Exception {
    List<String> events = original().events();
    append(ref, events.subList(1, events.size()), prompt, answer);
  }

  private void append(SessionRef ref, List<String> events, String prompt, String answer)
      throws Exception {
    Map<String, String> ids = new HashMap<>(Map.of(original().id(), ref.id()));
    String copy =
        ANY_UUID
            .matcher(String.join("\n", events) + "\n")
            .replaceAll(old -> ids.computeIfAbsent(old.group(), id -> UUID.randomUUID().toString()))
            .replace("THE_PROJECT", lab.project.toString())
            .replace("THE_PROMPT", escaped(prompt))
            .replace("THE_ANSWER", escaped(answer));
    Files.writeString(log(ref), copy, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  private static String escaped(String text) throws IOException {
    String quoted = Lab.JSON.writeValueAsString(text);
    return quoted.substring(1, quoted.length() - 1);
  }

  private Original original() throws Exception {
    synchronized (RealCopilot.class) {
      if (original == null) {
        try (RealCopilot maker = new RealCopilot(lab.home.resolveSibling("original"))) {
          original = maker.makeOriginal();
        }
      }
      return original;
    }
  }

  private Original makeOriginal() throws Exception {
    model.chatAnswer = "THE_ANSWER";
    SessionRef ref = hold("session.create", UUID.randomUUID().toString());
    prompt(ref, "THE_PROMPT");
    call("session.destroy", ref);
    String project = lab.project.toString();
    return new Original(
        ref.id(),
        Files.readString(folder(ref).resolve("workspace.yaml")).replace(project, "THE_PROJECT"),
        Files.readString(log(ref)).replace(project, "THE_PROJECT").lines().toList());
  }

  private Path log(SessionRef ref) {
    return folder(ref).resolve("events.jsonl");
  }

  @Override
  public HarnessAdapter adapter() {
    return new CopilotAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return lab.control().adapters(List.of(adapter)).build();
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("COPILOT_HOME", home.toString()));
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(home.resolve("session-state"), home.resolve("moved"));
    return true;
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.COPILOT, "00000000-0000-4000-8000-000000000000");
  }

  @Override
  public Stored stored(SessionRef ref) {
    if (!Files.exists(folder(ref))) {
      return Stored.ABSENT;
    }
    boolean isWhole = Files.exists(log(ref)) && Files.exists(folder(ref).resolve("workspace.yaml"));
    return isWhole ? Stored.ACTIVE : Stored.TORN;
  }

  @Override
  public String fingerprint(SessionRef ref) throws IOException {
    return stored(ref) == Stored.ACTIVE
        ? Files.readString(folder(ref).resolve("workspace.yaml")) + Files.readString(log(ref))
        : stored(ref).name();
  }

  @Override
  public void breakStore() throws IOException {
    moveStoreAside();
    Files.writeString(home.resolve("session-state"), "not a folder");
  }

  @Override
  public boolean upgradeStore() {
    return false;
  }

  /** Resumes it, and starts a turn that does not end. */
  @Override
  public void startUsing(SessionRef ref) throws Exception {
    startSlowTurn(hold("session.resume", ref.id()));
  }

  void startSlowTurn(SessionRef ref) throws Exception {
    int earlier = model.slowStreamsStarted.get();
    call("session.send", Map.of("sessionId", ref.id(), "prompt", "SLOW"));
    Lab.await(
        "the turn to be stored and to reach the model",
        () -> model.slowStreamsStarted.get() > earlier && fingerprint(ref).contains("SLOW"));
  }

  @Override
  public void close() {
    if (server != null) {
      server.close();
    }
    children.close();
    model.close();
  }
}
