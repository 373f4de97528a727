package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.process.Children;
import dev.sessioncontrol.support.internal.process.Command;
import dev.sessioncontrol.support.internal.process.Program;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A real Grok in a throw-away home, on the mock model. */
final class RealGrok implements HarnessFixture {
  static final String VERSION = "1.0.41";

  final Lab lab;
  final Path program = Lab.installed("grok-" + VERSION + "/bin/grok");
  final MockModel model = new MockModel();
  final Path home;
  private final Children children = new Children();
  private AcpAgent editor;

  RealGrok(Path folder) throws IOException {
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

  Path folder(SessionRef ref) {
    return home.resolve("sessions")
        .resolve(URLEncoder.encode(lab.project.toString(), UTF_8))
        .resolve(ref.id());
  }

  @Override
  public SessionControl open() {
    return lab.control().build();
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
    Files.move(home.resolve("sessions"), home.resolve("moved"));
    Files.writeString(home.resolve("sessions"), "not a folder");
  }

  @Override
  public void close() {
    children.close();
    model.close();
  }
}
