package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.spi.Deadline;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.function.Executable;
import org.sqlite.SQLiteConfig;

/** A throw-away home with an environment built from nothing, in which real programs are run. */
public final class Lab {
  static final ObjectMapper JSON = new ObjectMapper();

  /** Whether programs are tuned to save CPU in short runs. A benchmark runs them as they ship. */
  static final boolean SAVES_CPU = Boolean.getBoolean("saveCpu");

  static final String FIRST_COMPILER_ONLY = "-XX:TieredStopAtLevel=1";

  public record Run(int exitCode, String out, String err) {
    /** Returns each line of output as JSON. */
    List<JsonNode> lines() {
      return out.lines().map(Lab::parse).toList();
    }

    JsonNode json() {
      assertThat(lines()).as("output of a run that said %s", err).hasSize(1);
      return lines().get(0);
    }

    public Run succeeded() {
      assertThat(exitCode).as("exit code after%n%s%s", out, err).isZero();
      return this;
    }
  }

  public final Path home;
  public final Path project;
  final Map<String, String> environment = new HashMap<>();

  public Lab(Path folder) throws IOException {
    home = Files.createDirectories(folder.resolve("home")).toRealPath();
    project = Files.createDirectories(home.resolve("project"));
    String temporary = Files.createDirectories(folder.resolve("tmp")).toString();
    if (OS.WINDOWS.isCurrentOs()) {
      String system = System.getenv("SystemRoot");
      environment.put("USERPROFILE", home.toString());
      environment.put("LOCALAPPDATA", home.resolve("AppData/Local").toString());
      environment.put("TEMP", temporary);
      environment.put("SystemRoot", system);
      environment.put("PATH", system + "\\System32");
      return;
    }
    environment.put("HOME", home.toString());
    environment.put("TMPDIR", temporary);
    environment.put("LC_ALL", "C.UTF-8");
    environment.put("PATH", folderOfNode() + ":/usr/bin:/bin");
  }

  /** Returns a file of an installed harness. A missing one fails the test: it never skips. */
  public static Path installed(String path) {
    Path file = Path.of(System.getProperty("harnesses"), path);
    assertThat(file).as("installed by .ci/install-harnesses").exists();
    return file;
  }

  /** Lets a Node program keep its compiled code from one home to the next. */
  void shareNodeCompileCache() {
    environment.put(
        "NODE_COMPILE_CACHE",
        Path.of(System.getProperty("harnesses"), "node-compile-cache").toString());
  }

  public void putFirstOnPath(Path folder) {
    environment.merge(
        "PATH", folder.toString(), (path, first) -> first + File.pathSeparator + path);
  }

  public LocalSessionControl.Builder control() {
    // The machine may be slow and busy; the tests of timeouts set their own.
    return LocalSessionControl.builder().environment(environment).timeout(Duration.ofSeconds(90));
  }

  public ProcessBuilder process(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command).directory(project.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    return builder;
  }

  public Run run(Path program, String... arguments) throws IOException, InterruptedException {
    Path out = Files.createTempFile(home.resolveSibling("tmp"), "out", null);
    Path err = Files.createTempFile(home.resolveSibling("tmp"), "err", null);
    Process process =
        process(Stream.concat(Stream.of(program.toString()), Stream.of(arguments)).toList())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    try {
      process.getOutputStream().close();
      return new Run(process.waitFor(), Files.readString(out), Files.readString(err));
    } finally {
      stop(process);
    }
  }

  /** Goes through a script, so that this JVM's locale does not have to spell the arguments. */
  Run runLine(String shellLine) throws IOException, InterruptedException {
    Path script = Files.writeString(home.resolveSibling("line.sh"), shellLine + "\n");
    return run(Path.of("/bin/sh"), script.toString());
  }

  /** Runs the CLI jar. */
  public Run cli(String... arguments) throws IOException, InterruptedException {
    List<String> command = cliCommand(arguments);
    return run(Path.of(command.get(0)), command.stream().skip(1).toArray(String[]::new));
  }

  /** Returns the words that run the CLI jar. */
  List<String> cliCommand(String... arguments) {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    List<String> words = new ArrayList<>(List.of(java.toString(), "-Duser.home=" + home));
    if (SAVES_CPU) {
      words.addAll(List.of(FIRST_COMPILER_ONLY, "-XX:+UseSerialGC"));
    }
    words.addAll(List.of("-jar", System.getProperty("cli.jar")));
    words.addAll(List.of(arguments));
    return words;
  }

  /** Runs a command of the CLI jar that must succeed, and returns its one line of JSON. */
  JsonNode cliJson(String... arguments) throws IOException, InterruptedException {
    Run run =
        cli(Stream.concat(Stream.of("--json"), Stream.of(arguments)).toArray(String[]::new))
            .succeeded();
    assertThat(run.err()).isEmpty();
    return run.json();
  }

  /** Ends a process that a test started, with its descendants. */
  public static void stop(Process process) {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    kill(descendants);
  }

  /** Ends processes and waits for that, since their folder cannot be removed while they write. */
  static void kill(List<ProcessHandle> processes) {
    processes.forEach(ProcessHandle::destroyForcibly);
    Deadline patience = Deadline.after(Duration.ofMinutes(1));
    for (ProcessHandle process : processes) {
      while (RunningProcess.runs(process) && !Thread.currentThread().isInterrupted()) {
        assertThat(patience.expired()).as("process %s outlives its kill", process).isFalse();
        LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
      }
    }
  }

  static void await(String what, Callable<Boolean> condition) throws Exception {
    // OpenClaw's terminal takes most of a minute to start beside two other classes' harnesses.
    await(what, Duration.ofMinutes(3), condition);
  }

  static void await(String what, Duration longest, Callable<Boolean> condition) throws Exception {
    Instant limit = Instant.now().plus(longest);
    while (!condition.call()) {
      assertThat(Instant.now()).as("time of giving up on %s", what).isBefore(limit);
      Thread.sleep(50);
    }
  }

  /** Runs SQL on a harness's database, and returns each row as text. */
  public static List<String> sql(Path database, String statement, Object... arguments)
      throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(10_000);
    assertThat(database).exists();
    try (Connection connection = config.createConnection("jdbc:sqlite:" + database);
        PreparedStatement prepared = connection.prepareStatement(statement)) {
      for (int i = 0; i < arguments.length; i++) {
        prepared.setObject(i + 1, arguments[i]);
      }
      List<String> rows = new ArrayList<>();
      if (prepared.execute()) {
        ResultSet results = prepared.getResultSet();
        while (results.next()) {
          StringJoiner row = new StringJoiner("|");
          for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
            row.add(results.getString(i));
          }
          rows.add(row.toString());
        }
      }
      return rows;
    }
  }

  /** Replaces a database with bytes that are none. */
  static void corrupt(Path database) throws IOException {
    for (String suffix : List.of("", "-wal", "-shm")) {
      Files.deleteIfExists(Path.of(database + suffix));
    }
    Files.writeString(database, "not a database ".repeat(100));
  }

  static SessionControlException failure(Reason reason, Effect effect, Executable call) {
    SessionControlException error = assertThrows(SessionControlException.class, call);
    assertThat(error)
        .as(error.getMessage())
        .returns(reason, SessionControlException::reason)
        .returns(effect, SessionControlException::effect);
    return error;
  }

  /** Returns what the notices with one code say. */
  static List<String> messages(List<Notice> notices, String code) {
    return notices.stream()
        .filter(notice -> notice.code().equals(code))
        .map(Notice::message)
        .toList();
  }

  static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String folderOfNode() {
    return Stream.of(System.getenv("PATH").split(":", -1))
        .filter(folder -> Files.isExecutable(Path.of(folder, "node")))
        .findFirst()
        .orElseThrow(() -> new AssertionError("The npm launchers need node on the PATH"));
  }
}
