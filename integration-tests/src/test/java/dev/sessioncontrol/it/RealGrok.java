package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.grok.GrokAdapter;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A real Grok in a throw-away home, on the mock model. */
public final class RealGrok implements SafetyFixture {
  static final String VERSION = "1.0.41";

  public final Lab lab;
  final Path program = Lab.installed("grok-" + VERSION + "/bin/grok");
  final MockModel model = new MockModel();
  final Path home;
  private final ChildProcesses children = new ChildProcesses();
  private AcpAgent editor;
  private RealTmux terminal;

  public RealGrok(Path folder) throws IOException {
    lab = new Lab(folder);
    lab.putFirstOnPath(program.getParent());
    lab.environment.putAll(Map.of("GROK_DISABLE_AUTOUPDATER", "1", "GROK_TELEMETRY_ENABLED", "0"));
    home = Files.createDirectories(lab.home.resolve(".grok"));
    Files.writeString(
        home.resolve("config.toml"),
        """
        cli.auto_update = false
        features = { telemetry = false, remote_fetch = false, managed_config = false }
        storage.cleanup_ttl_days = 30
        models.default = "mock"
        model.mock = { model = "mock", base_url = "%s/v1", api_key = "made-up", context_window = 128000 }
        """
            .formatted(model.url()));
  }

  /** Sends a request about a session as an editor would, through one agent. */
  JsonNode call(String method, Map<String, Object> params) {
    Deadline deadline = Deadline.after(Duration.ofSeconds(90));
    if (editor == null) {
      List<String> arguments = List.of("agent", "--no-leader", "stdio");
      editor =
          AcpAgent.start(
              children,
              new Command(new Program(program, "grok"), arguments, lab.environment, lab.project),
              deadline);
    }
    return editor.call(method, Lab.JSON.valueToTree(params), deadline);
  }

  String start() {
    return call("session/new", Map.of("cwd", lab.project.toString(), "mcpServers", List.of()))
        .path("sessionId")
        .asText();
  }

  void prompt(String id, String text) {
    call(
        "session/prompt",
        Map.of("sessionId", id, "prompt", List.of(Map.of("type", "text", "text", text))));
  }

  SessionRef finish(String id, String title) {
    call("session/close", Map.of("sessionId", id));
    call("_x.ai/session/rename", Map.of("sessionId", id, "title", title));
    return SessionRef.of(HarnessId.GROK, id);
  }

  @Override
  public SessionRef create(String title) {
    String id = start();
    prompt(id, "hello");
    return finish(id, title);
  }

  public Path folder(SessionRef ref) {
    return home.resolve("sessions")
        .resolve(URLEncoder.encode(lab.project.toString(), UTF_8))
        .resolve(ref.id());
  }

  @Override
  public HarnessAdapter adapter() {
    return new GrokAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return lab.control().adapters(List.of(adapter)).build();
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("GROK_HOME", home.toString()));
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(home.resolve("sessions"), home.resolve("moved"));
    return true;
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.GROK, "00000000-0000-7000-8000-000000000000");
  }

  @Override
  public Stored stored(SessionRef ref) {
    boolean listed =
        call("session/list", Map.of()).findValuesAsText("sessionId").contains(ref.id());
    return listed != Files.exists(folder(ref))
        ? Stored.TORN
        : listed ? Stored.ACTIVE : Stored.ABSENT;
  }

  @Override
  public String fingerprint(SessionRef ref) throws IOException {
    return Files.exists(folder(ref))
        ? Files.readString(folder(ref).resolve("summary.json"))
            + Files.readString(folder(ref).resolve("updates.jsonl"))
        : "";
  }

  @Override
  public void breakStore() throws IOException {
    moveStoreAside();
    Files.writeString(home.resolve("sessions"), "not a folder");
  }

  @Override
  public boolean upgradeStore() {
    return false;
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) {
    model.chatAnswer = answer;
    call(
        "session/load",
        Map.of("sessionId", ref.id(), "cwd", lab.project.toString(), "mcpServers", List.of()));
    prompt(ref.id(), prompt);
    call("session/close", Map.of("sessionId", ref.id()));
  }

  /** Opens it in a terminal. */
  @Override
  public void startUsing(SessionRef ref) throws Exception {
    terminal = new RealTmux(lab);
    terminal
        .run("new-session", "-d", "-x", "120", "-y", "30", program.toString(), "--resume", ref.id())
        .succeeded();
    Path register = home.resolve("active_sessions.json");
    Lab.await(
        "Grok to open the session",
        () -> Files.exists(register) && Files.readString(register).contains(ref.id()));
  }

  /** Presses Ctrl+T on it in the dashboard, and leaves the terminal open. */
  @Override
  public void pin(SessionRef ref) throws Exception {
    startUsing(ref);
    typeOnceShown("hello", "/dashboard");
    typeOnceShown("/dashboard", "Enter");
    typeOnceShown("Idle 1", "Down", "Down", "C-t");
    typeOnceShown("Pinned 1", "Escape");
  }

  private void typeOnceShown(String text, String... keys) throws Exception {
    Lab.await(
        "Grok to show " + text, () -> terminal.run("capture-pane", "-p").out().contains(text));
    for (String key : keys) {
      terminal.run("send-keys", key).succeeded();
    }
  }

  /** Makes a session look as if nothing had touched it for 40 days. */
  void age(SessionRef ref) throws IOException {
    Instant past = Instant.now().minus(Duration.ofDays(40));
    Path summary = folder(ref).resolve("summary.json");
    Files.writeString(
        summary,
        Files.readString(summary).replaceAll("\\d{4}-\\d\\d-\\d\\dT[^\"]+", past.toString()));
    LiveFolder.setModified(folder(ref), past);
  }

  @Override
  public void close() {
    if (terminal != null) {
      terminal.close();
    }
    children.close();
    model.close();
  }
}
