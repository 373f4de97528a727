package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;

/** A real OpenClaw gateway with several agents, in a throw-away home and on the mock model. */
public final class RealOpenClaw implements AutoCloseable {
  public static final String VERSION = "2026.9.6";
  static final String OLDER_VERSION = "2026.7.1";
  static final String TOKEN = "made-up-token-0123456789";

  private static final String CONFIG =
      """
      // JSON5, as users write it.
      {
        gateway: {mode: 'local', bind: 'loopback', port: %d, auth: {mode: 'token', token: '%s'},
                  controlUi: {enabled: false}},
        update: {checkOnStart: false, auto: {enabled: false}},
        discovery: {mdns: {mode: 'off'}},
        plugins: {enabled: false},
        logging: {file: '%s'},
        %s
        models: {mode: 'replace', %s providers: {mock: {
          baseUrl: '%s/v1', apiKey: 'made-up', api: 'openai-completions',
          models: [{id: 'm1', name: 'm1', reasoning: true, contextWindow: 200000, maxTokens: 1024}]},
          silent: {baseUrl: 'http://127.0.0.1:%d/v1', apiKey: 'made-up', api: 'openai-completions',
          models: [{id: 'm2', name: 'm2', contextWindow: 200000, maxTokens: 1024}]}}},
        agents: {defaults: {model: {primary: 'mock/m1'}, skipBootstrap: true, heartbeat: {every: '0m'},
                            compaction: {keepRecentTokens: 1}},
                 %s},
      }
      """;

  final Lab lab;
  final Path program;
  final URI url;
  final MockModel model = new MockModel();
  private final ServerSocket silentModel = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
  private Process gateway;
  private OpenClawClient client;

  public RealOpenClaw(Path folder, String version) throws IOException {
    lab = new Lab(folder);
    program = Lab.installed("openclaw-" + version + "/node_modules/.bin/openclaw");
    lab.putFirstOnPath(Lab.installed("node-24.16.0/bin"));
    lab.putFirstOnPath(program.getParent());
    for (String feature :
        List.of(
            "DISABLE_BONJOUR",
            "NO_RESPAWN",
            "PACKAGED_COMPILE_CACHE_RESPAWNED",
            "SKIP_CHANNELS",
            "SKIP_CRON",
            "SKIP_CANVAS_HOST",
            "SKIP_GMAIL_WATCHER",
            "SKIP_BROWSER_CONTROL_SERVER",
            "NO_AUTO_UPDATE")) {
      lab.environment.put("OPENCLAW_" + feature, "1");
    }
    lab.environment.put("OPENCLAW_EXEC_SHELL_SNAPSHOT", "0");
    lab.shareNodeCompileCache();
    url = URI.create("ws://127.0.0.1:" + freePort());
    // The older release has neither telemetry nor a catalog refresh, and rejects their settings.
    boolean current = version.equals(VERSION);
    Files.writeString(
        Files.createDirectories(stateFolder()).resolve("openclaw.json"),
        CONFIG.formatted(
            url.getPort(),
            TOKEN,
            folder.resolve("tmp/openclaw.log"),
            current ? "telemetry: {enabled: false}," : "",
            current ? "catalogRefresh: {enabled: false}," : "",
            model.url(),
            silentModel.getLocalPort(),
            current
                ? "entries: {main: {default: true}, work: {}, spender: {}}"
                : "list: [{id: 'main', default: true}, {id: 'work'}]"));
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  public void start() throws Exception {
    Path log = lab.home.resolveSibling("gateway.log");
    gateway =
        lab.process(List.of(program.toString(), "gateway", "run"))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    HttpClient http = HttpClient.newHttpClient();
    Lab.await(
        "the gateway to be ready",
        Duration.ofMinutes(5),
        () -> {
          assertThat(gateway.isAlive())
              .as("the gateway runs, having said%n%s", new String(Files.readAllBytes(log), UTF_8))
              .isTrue();
          return isReady(http);
        });
    client = OpenClawClient.connect(url, TOKEN);
  }

  Path stateFolder() {
    return lab.home.resolve(".openclaw");
  }

  Path database(String agent) {
    return stateFolder().resolve("agents/" + agent + "/agent/openclaw-agent.sqlite");
  }

  /** Returns a control that reads through the gateway, or else in the state folder. */
  public SessionControl control(boolean throughGateway) {
    if (!throughGateway) {
      return lab.control().build();
    }
    return lab.control()
        .home(HarnessId.OPENCLAW, lab.home.resolve("no-state"))
        .endpoint(HarnessId.OPENCLAW, url)
        .credentials(HarnessId.OPENCLAW, Credentials.bearer(TOKEN))
        .build();
  }

  public JsonNode call(String method, Map<String, ?> params) throws Exception {
    return client.call(method, params);
  }

  /** Returns whether a request succeeds. */
  boolean answers(String method, Map<String, ?> params) throws Exception {
    return client.ask(method, params).path("ok").asBoolean();
  }

  public SessionRef create() throws Exception {
    return create("main", UUID.randomUUID().toString());
  }

  public SessionRef create(String agent, String name) throws Exception {
    String key =
        call("sessions.create", Map.of("key", "agent:" + agent + ":" + name)).path("key").asText();
    return SessionRef.of(HarnessId.OPENCLAW, key, agent);
  }

  /** Returns the gateway's own row, or a null node. */
  public JsonNode describe(SessionRef session) throws Exception {
    return call("sessions.describe", Map.of("key", session.id())).path("session");
  }

  /** Runs a turn, and returns all the messages that the model was sent for it. */
  String say(SessionRef session, String text) throws Exception {
    return say(session, text, Map.of());
  }

  /** Does the same with more parameters of {@code chat.send}. */
  String say(SessionRef session, String text, Map<String, ?> more) throws Exception {
    int earlier = model.requests.size();
    String quoted = Lab.JSON.writeValueAsString(text);
    String inJson = quoted.substring(1, quoted.length() - 1);
    call("agent.wait", Map.of("runId", send(session, text, more), "timeoutMs", 80_000));
    awaitIdle(session);
    return model.requests.stream()
        .skip(earlier)
        .map(request -> request.path("messages").toString())
        .filter(messages -> messages.contains(inJson))
        .reduce(String::concat)
        .orElseThrow(() -> new AssertionError("The model was never sent " + text));
  }

  /** Runs a resume command with one prompt, and returns the messages that the model was sent. */
  String resume(ResumeCommand command, Map<String, String> secrets) throws Exception {
    String prompt = UUID.randomUUID().toString();
    Path screen = lab.home.resolveSibling("tui.log");
    List<String> words = new ArrayList<>(List.of(command.program()));
    words.addAll(command.arguments());
    words.add("--message=" + prompt);
    ProcessBuilder builder = lab.process(words);
    builder.environment().putAll(command.environment());
    builder.environment().putAll(secrets);
    Process terminal = builder.redirectErrorStream(true).redirectOutput(screen.toFile()).start();
    try {
      Lab.await("the terminal's prompt", () -> !terminal.isAlive() || sent(prompt).isPresent());
      assertThat(sent(prompt))
          .as("a request after%n%s", new String(Files.readAllBytes(screen), UTF_8))
          .isPresent();
      return sent(prompt).orElseThrow();
    } finally {
      Lab.stop(terminal);
    }
  }

  /** Starts a turn on a model that never answers, and returns that model's end of the request. */
  Socket startEndlessTurn(SessionRef session) throws Exception {
    call("sessions.patch", Map.of("key", session.id(), "model", "silent/m2"));
    send(session, "hello", Map.of());
    silentModel.setSoTimeout(90_000);
    Socket request = silentModel.accept();
    request.setSoTimeout(90_000);
    return request;
  }

  /** Starts a turn, and aborts it once the gateway has the start of the answer. */
  void interruptATurn(SessionRef session) throws Exception {
    String run = send(session, "SLOW", Map.of());
    Map<String, ?> key = Map.of("sessionKey", session.id());
    await(
        "the answer to begin",
        () -> !call("chat.history", key).at("/inFlightRun/text").asText().isEmpty());
    call("chat.abort", key);
    call("agent.wait", Map.of("runId", run, "timeoutMs", 80_000));
    awaitIdle(session);
  }

  void awaitIdle(SessionRef session) throws Exception {
    await("the turn to end", () -> !isRunning(session));
  }

  /** Waits for a condition that asks the gateway, with longer pauses, since each answer is dear. */
  static void await(String what, Callable<Boolean> condition) throws Exception {
    Lab.await(
        what,
        () -> {
          boolean holds = condition.call();
          if (!holds) {
            Thread.sleep(400);
          }
          return holds;
        });
  }

  boolean isRunning(SessionRef session) throws Exception {
    return call("chat.history", Map.of("sessionKey", session.id(), "limit", 1))
        .at("/sessionInfo/hasActiveRun")
        .asBoolean();
  }

  @Override
  public void close() throws IOException {
    if (client != null) {
      client.close();
    }
    if (gateway != null) {
      Lab.stop(gateway);
    }
    model.close();
    silentModel.close();
  }

  private Optional<String> sent(String text) {
    return model.requests.stream()
        .map(request -> request.path("messages").toString())
        .filter(messages -> messages.contains(text))
        .reduce(String::concat);
  }

  private String send(SessionRef session, String text, Map<String, ?> more) throws Exception {
    Map<String, Object> params = new HashMap<>(more);
    params.put("sessionKey", session.id());
    params.put("message", text);
    params.put("idempotencyKey", UUID.randomUUID().toString());
    return call("chat.send", params).path("runId").asText();
  }

  private boolean isReady(HttpClient http) throws InterruptedException {
    URI readiness = URI.create("http://" + url.getAuthority() + "/readyz");
    try {
      HttpRequest request =
          HttpRequest.newBuilder(readiness)
              .version(HttpClient.Version.HTTP_1_1)
              .timeout(Duration.ofSeconds(10))
              .build();
      return http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode() == 200;
    } catch (IOException e) {
      return false;
    }
  }
}
