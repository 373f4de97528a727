package dev.sessioncontrol.supervisor.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ProcessText;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs the tmux program. What must stay private or literal goes through its standard input. */
final class TmuxClient implements AutoCloseable {
  private static final int LONGEST_OUTPUT = 64 << 20;
  // A server with no session, or one that is just ending, has no more to show than none.
  private static final Pattern NO_SERVER =
      Pattern.compile(
          "no server running.*|error connecting to .*\\(No such file or directory\\)|server"
              + " exited.*|no current target");

  private final Settings settings;
  private final ExecutorService streams = Executors.newCachedThreadPool(new DaemonThreads("tmux"));
  private final Set<Process> running = ConcurrentHashMap.newKeySet();

  TmuxClient(Settings settings) {
    this.settings = settings;
  }

  /** Runs commands in order up to the first that fails, and returns what they printed. */
  String run(
      @Nullable String socket, @Nullable Path folder, String input, List<List<String>> commands) {
    String verb = commands.get(0).get(0);
    String doing = "waiting for tmux " + verb;
    Deadline deadline = Deadline.after(settings.timeout());
    deadline.check(doing);
    if (!UTF_8.newEncoder().canEncode(input)) {
      throw Checks.badArgument("The text has half a surrogate pair, which UTF-8 cannot hold.");
    }
    Process process = start(argv(socket, commands), folder);
    running.add(process);
    try {
      Future<String> out = streams.submit(() -> read(process.getInputStream()));
      Future<String> err = streams.submit(() -> read(process.getErrorStream()));
      streams.execute(() -> write(process, input));
      int code = deadline.await(streams.submit(() -> process.waitFor()), doing);
      String said = Text.excerpt(deadline.await(err, doing));
      // tmux exits with 0 when it cannot make its socket.
      if (code != 0 || said.startsWith("error creating")) {
        throw SessionControlException.of(
            NO_SERVER.matcher(said).matches() ? Reason.UNREACHABLE : Reason.DOOR_FAILED,
            "tmux failed: " + (said.isEmpty() ? "exit code " + code : said) + ".");
      }
      return deadline.await(out, doing);
    } catch (ExecutionException | RejectedExecutionException e) {
      throw streams.isShutdown()
          ? Failures.closed()
          : SessionControlException.builder(
                  Reason.DOOR_FAILED, "The answer of tmux " + verb + " could not be read.")
              .cause(e)
              .build();
    } finally {
      // The client alone: a server that it started is meant to stay.
      process.destroyForcibly();
      running.remove(process);
    }
  }

  @Override
  public void close() {
    streams.shutdown();
    running.forEach(Process::destroyForcibly);
    DaemonThreads.stop(streams);
  }

  private List<String> argv(@Nullable String socket, List<List<String>> commands) {
    // Without -u, tmux replaces what is not ASCII unless the locale is UTF-8.
    List<String> argv = new ArrayList<>(List.of(settings.tmux().path().toString(), "-u"));
    if (socket != null) {
      argv.addAll(List.of("-S", socket));
    }
    for (List<String> command : commands) {
      // A semicolon at the end of any word would end the command.
      command.forEach(
          word ->
              argv.add(word.endsWith(";") ? word.substring(0, word.length() - 1) + "\\;" : word));
      argv.add(";");
    }
    return argv.subList(0, argv.size() - 1);
  }

  private Process start(List<String> argv, @Nullable Path folder) {
    ProcessBuilder builder =
        ProcessText.builder(argv, Variables.forChildren(settings.environment()))
            .directory(folder == null ? null : folder.toFile());
    try {
      return builder.start();
    } catch (IOException e) {
      throw SessionControlException.builder(
              Reason.DOOR_FAILED, Text.excerpt(String.valueOf(e.getMessage())) + ".")
          .cause(e)
          .build();
    }
  }

  private static String read(InputStream stream) throws IOException {
    try (stream) {
      byte[] bytes = stream.readNBytes(LONGEST_OUTPUT);
      if (bytes.length == LONGEST_OUTPUT) {
        throw new IOException("More than " + LONGEST_OUTPUT + " bytes");
      }
      return new String(bytes, UTF_8);
    }
  }

  private static void write(Process process, String input) {
    try (OutputStream stream = process.getOutputStream()) {
      stream.write(input.getBytes(UTF_8));
    } catch (IOException e) {
      // tmux stopped reading, and its exit code says why.
    }
  }
}
