package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionConnection;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.live.AcpConnection;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A real Hermes in a throw-away home, on the mock model. */
public final class RealHermes implements AutoCloseable {
  static final String VERSION = "0.19.0";
  static final String TOKEN = "made-up-token";

  private static final Pattern READY = Pattern.compile("HERMES_BACKEND_READY port=(\\d+)\\s");

  public final Lab lab;
  final Path program = Lab.installed("hermes-" + VERSION + "/bin/hermes");
  final MockModel model = new MockModel();
  public final Path root;
  private Process dashboard;
  private URI dashboardUrl;

  public RealHermes(Path folder) throws IOException {
    lab = new Lab(folder);
    lab.putFirstOnPath(program.getParent());
    lab.environment.put("HERMES_DISABLE_LAZY_INSTALLS", "1");
    lab.environment.put("HERMES_SKIP_SSL_GUARD", "1");
    root = lab.home.resolve(".hermes");
    configure(root);
  }

  static SessionRef ref(String id) {
    return SessionRef.of(HarnessId.HERMES, id);
  }

  /** Makes a folder a home that uses the mock model, fetches nothing and probes no Python tools. */
  Path configure(Path home) throws IOException {
    Files.writeString(
        Files.createDirectories(home).resolve("config.yaml"),
        """
        model: {provider: custom, base_url: "%s/v1", default: mock, api_key: made-up, context_length: 131072}
        agent: {environment_probe: false}
        auxiliary: {title_generation: {enabled: false}}
        compression: {in_place: false, protect_last_n: 2}
        model_catalog: {enabled: false}
        security: {tirith_enabled: false}
        """
            .formatted(model.url()));
    return home;
  }

  /** Returns the user's own dashboard, which is started on first use. */
  URI dashboard() throws Exception {
    if (dashboard == null) {
      Path log = lab.home.resolveSibling("dashboard.log");
      ProcessBuilder builder =
          lab.process(List.of(program.toString(), "serve", "--host", "127.0.0.1", "--port", "0"));
      builder.environment().put("HERMES_DASHBOARD_SESSION_TOKEN", TOKEN);
      dashboard = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
      Lab.await(
          "the dashboard",
          () -> !dashboard.isAlive() || READY.matcher(Files.readString(log)).find());
      Matcher ready = READY.matcher(Files.readString(log));
      assertThat(ready.find()).as(Files.readString(log)).isTrue();
      dashboardUrl = URI.create("http://127.0.0.1:" + ready.group(1));
    }
    return dashboardUrl;
  }

  LocalSessionControl.Builder withDashboard() throws Exception {
    return lab.control()
        .endpoint(HarnessId.HERMES, dashboard())
        .credentials(HarnessId.HERMES, Credentials.bearer(TOKEN));
  }

  /** Returns the ids in the dashboard's own listing of active conversations. */
  List<String> ownListing(String profile) throws Exception {
    URLConnection request =
        dashboard()
            .resolve("/api/sessions?order=recent&profile=" + profile)
            .toURL()
            .openConnection();
    request.setRequestProperty("Authorization", "Bearer " + TOKEN);
    try (InputStream body = request.getInputStream()) {
      return Lab.JSON.readTree(body).findValuesAsText("id");
    }
  }

  /** Starts a conversation as an editor would, and returns the connection that it is open on. */
  LiveConnection startOverAcp(ChildProcesses children) {
    Deadline deadline = Deadline.after(Duration.ofSeconds(90));
    Command command =
        new Command(new Program(program, "hermes"), List.of("acp"), lab.environment, lab.project);
    AcpAgent agent = AcpAgent.start(children, command, deadline);
    ObjectNode params = Lab.JSON.createObjectNode().put("cwd", lab.project.toString());
    params.putArray("mcpServers");
    String id = agent.call("session/new", params, deadline).path("sessionId").asText();
    return new AcpConnection(ref(id), agent, id);
  }

  /** Starts a turn that the model never finishes, and returns once it is under way. */
  FutureTask<String> startEndlessTurn(SessionConnection connection) throws Exception {
    int earlier = model.slowStreamsStarted.get();
    FutureTask<String> turn =
        new FutureTask<>(() -> connection.send("SLOW", Duration.ofSeconds(90)));
    new Thread(turn).start();
    Lab.await("the model to stream", () -> model.slowStreamsStarted.get() > earlier);
    return turn;
  }

  /**
   * Runs Python with {@code db}, Hermes's own store class, open on a home. Its {@code add} gives
   * each conversation a millisecond of its own, since rows of the same one are in the order of
   * their ids.
   */
  public void write(Path home, String script, String... arguments) throws Exception {
    String prelude =
        """
        import pathlib, sys, time
        from hermes_state import SessionDB
        db = SessionDB(db_path=pathlib.Path(sys.argv[1]) / "state.db")
        def add(id, source="cli", **columns):
            time.sleep(0.002)
            db.create_session(id, source, **columns)
            db.append_message(id, "user", "prompt of " + id)
            db.append_message(id, "assistant", "ok")
        """;
    lab.run(
            program.resolveSibling("python"),
            Stream.concat(
                    Stream.of("-c", prelude + script + "\ndb.close()", home.toString()),
                    Stream.of(arguments))
                .toArray(String[]::new))
        .succeeded();
  }

  /** Runs a resume command with one prompt, and returns the messages that the model was given. */
  String resume(ResumeCommand command) throws Exception {
    model.requests.clear();
    lab.run(Path.of("/bin/sh"), "-c", command.toShellLine() + " -Q -q resumed").succeeded();
    return model.requests.get(0).path("messages").toString();
  }

  List<String> sql(String statement, Object... arguments) throws SQLException {
    return Lab.sql(root.resolve("state.db"), statement, arguments);
  }

  @Override
  public void close() {
    if (dashboard != null) {
      Lab.stop(dashboard);
    }
    model.close();
  }
}
