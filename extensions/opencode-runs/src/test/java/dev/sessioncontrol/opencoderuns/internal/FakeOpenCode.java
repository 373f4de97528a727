package dev.sessioncontrol.opencoderuns.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import dev.sessioncontrol.opencoderuns.RunInput;
import dev.sessioncontrol.opencoderuns.RunRequest;
import dev.sessioncontrol.opencoderuns.RunServer;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.function.Executable;
import org.sqlite.SQLiteConfig;

/**
 * A throw-away home, a shell script for the program, and a server on loopback. The two talk through
 * files: {@code busy-ID} is there while a turn runs, and {@code reply-ID} holds its message.
 */
final class FakeOpenCode implements AutoCloseable {
  private static final String WORKS =
      "echo \"output of $5\"; : > busy-$5; "
          + reply("\"role\":\"assistant\"", "{}")
          + "; exec sleep 100";

  final Path home;
  final Path project;
  final Path program;
  final int port;
  final Map<String, String> environment = new HashMap<>();
  final Map<String, String> folders = new ConcurrentHashMap<>();
  final Map<String, String> parents = new ConcurrentHashMap<>();
  final List<String> requests = new CopyOnWriteArrayList<>();
  String programVersion = "1.2.3";
  volatile String authorization;
  volatile boolean obeysAbort = true;
  volatile boolean brokenConfiguration;

  private final List<OpenCodeRuns> opened = new CopyOnWriteArrayList<>();
  private final Set<ProcessHandle> otherProcesses =
      ProcessHandle.current().descendants().collect(Collectors.toSet());
  private HttpServer server;

  FakeOpenCode(Path folder) throws IOException {
    home = folder.toRealPath();
    project = checkout("project", "OPS110-x");
    program = home.resolve(OS.WINDOWS.isCurrentOs() ? "opencode.cmd" : "opencode");
    listen(0);
    port = server.getAddress().getPort();
    environment.put("HOME", home.toString());
    environment.put("PATH", "/usr/bin:/bin");
    environment.put("SESSION_CONTROL_RUNS_PORT", Integer.toString(port));
    script(WORKS);
  }

  static SessionControlException failure(Reason reason, Effect effect, Executable call) {
    SessionControlException error = assertThrows(SessionControlException.class, call);
    assertThat(error)
        .as(error.getMessage())
        .returns(reason, SessionControlException::reason)
        .returns(effect, SessionControlException::effect);
    return error;
  }

  static void await(Callable<Boolean> condition) throws Exception {
    Deadline deadline = Deadline.after(Duration.ofSeconds(60));
    while (!condition.call()) {
      deadline.pause(Duration.ofMillis(10), "waiting for the test's condition");
    }
  }

  /** Returns the words with which the script stores its conversation's newest message. */
  static String reply(String info, String parts) {
    return "echo '{\"info\":{%s},\"parts\":[%s]}' > draft-$5; mv draft-$5 reply-$5"
        .formatted(info, parts);
  }

  Path checkout(String name, String branch) throws IOException {
    Path git = Files.createDirectories(home.resolve(name).resolve(".git"));
    Files.writeString(git.resolve("HEAD"), "ref: refs/heads/" + branch + "\n");
    return git.getParent();
  }

  /** Sets what the program does after it has read its input and noted its arguments. */
  void script(String body) throws IOException {
    if (OS.WINDOWS.isCurrentOs()) {
      ScriptOnWindows.install(program, programVersion, body);
      return;
    }
    // Not in place: the shell of a server may still be reading the old one.
    Files.deleteIfExists(program);
    Files.writeString(
        program,
        "#!/bin/sh\n"
            + "[ \"$1\" = --version ] && echo "
            + programVersion
            + " && exit\n"
            + "cd \"$HOME\"; cat; printf '%s\\n"
            + "' \"$@\" >> arguments\n"
            + body
            + "\n");
    Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
  }

  List<String> arguments() throws IOException {
    Path file = home.resolve("arguments");
    return Files.exists(file) ? Files.readAllLines(file) : List.of();
  }

  OpenCodeRuns open() {
    return open(builder -> builder);
  }

  OpenCodeRuns open(UnaryOperator<OpenCodeRuns.Builder> more) {
    OpenCodeRuns runs =
        more.apply(
                OpenCodeRuns.builder(environment)
                    .program(program)
                    .timeout(Duration.ofSeconds(60))
                    .purpose("fix", "bug-fix", RunInput.OPTIONAL_TEXT))
            .build();
    opened.add(runs);
    return runs;
  }

  /** Has the runs start a server: a process that only waits, while this class answers for it. */
  RunServer startOwn() throws Exception {
    stopListening();
    script("printf %s \"$OPENCODE_SERVER_PASSWORD\" > password; exec sleep 100");
    CompletableFuture<RunServer> started = CompletableFuture.supplyAsync(open()::serve);
    await(() -> Files.exists(home.resolve("password")));
    listen(port);
    script(WORKS);
    return started.get();
  }

  /** Runs SQL on the database that OpenCode would have in this home. */
  void sql(String statements) throws IOException, SQLException {
    Path file =
        Files.createDirectories(home.resolve(".local/share/opencode")).resolve("opencode.db");
    try (Connection connection = new SQLiteConfig().createConnection("jdbc:sqlite:" + file);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(statements);
    }
  }

  RunRequest.Builder empty() {
    return RunRequest.builder(project);
  }

  RunRequest.Builder driven() {
    return empty().purpose("fix").model("mock/echo");
  }

  RunFiles state() {
    return new RunFiles(home.resolve(".local/state/session-control/opencode-runs"));
  }

  Path busyMark(String id) {
    return home.resolve("busy-" + id);
  }

  void listen(int on) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), on), 0);
    server.createContext("/", this::handle);
    server.start();
  }

  void stopListening() {
    if (server != null) {
      server.stop(0);
      server = null;
    }
  }

  @Override
  public void close() {
    opened.forEach(OpenCodeRuns::close);
    stopListening();
    ProcessHandle.current()
        .descendants()
        .filter(process -> !otherProcesses.contains(process))
        .toList()
        .forEach(ProcessHandle::destroyForcibly);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      requests.add(exchange.getRequestMethod() + " " + path);
      if (authorization != null
          && !authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
        exchange.sendResponseHeaders(401, -1);
        return;
      }
      String folder =
          URLDecoder.decode(
              String.valueOf(exchange.getRequestHeaders().getFirst("x-opencode-directory")), UTF_8);
      if (brokenConfiguration && !path.equals("/global/health")) {
        send(
            exchange, 400, "{\"name\":\"ConfigJsonError\",\"data\":{\"message\":\"made-up key\"}}");
        return;
      }
      Object answer = answer(path, folder);
      send(
          exchange,
          answer == null ? 404 : 200,
          answer == null ? "{\"name\":\"NotFoundError\"}" : answer);
    }
  }

  private Object answer(String path, String folder) throws IOException {
    String id = path.replaceFirst("/session/(ses_\\w+).*", "$1");
    return switch (path.replaceFirst("ses_\\w+", "ID")) {
      case "/global/health" -> "{\"healthy\":true,\"version\":\"1.2.3\"}";
      case "/command" -> "[{\"name\":\"bug-fix\"}]";
      case "/config/providers" -> "{\"providers\":[{\"id\":\"mock\",\"models\":{\"echo\":{}}}]}";
      case "/session" -> {
        String created = "ses_" + folders.size();
        folders.put(created, folder);
        yield Json.object().put("id", created);
      }
      case "/session/status" -> {
        ObjectNode busy = Json.object();
        folders.keySet().stream()
            .filter(each -> folders.get(each).equals(folder) && Files.exists(busyMark(each)))
            .forEach(each -> busy.putObject(each).put("type", "busy"));
        yield busy;
      }
      case "/session/ID" ->
          folders.containsKey(id) ? Json.object().put("directory", folders.get(id)) : null;
      case "/session/ID/children" ->
          parents.keySet().stream()
              .filter(child -> parents.get(child).equals(id))
              .map(child -> Json.object().put("id", child))
              .toList();
      case "/session/ID/message" -> {
        Path reply = home.resolve("reply-" + id);
        yield "[" + (Files.exists(reply) ? Files.readString(reply) : "") + "]";
      }
      case "/session/ID/abort" -> {
        if (obeysAbort) {
          Files.deleteIfExists(busyMark(id));
        }
        yield true;
      }
      default -> throw new AssertionError(path);
    };
  }

  private static void send(HttpExchange exchange, int status, Object json) throws IOException {
    byte[] body = json.toString().getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }
}
