package dev.sessioncontrol.supervisor.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.ChildProcesses.Exit;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs the tmux program. What must stay private or literal goes through its standard input. */
final class TmuxClient implements AutoCloseable {
  private static final int LONGEST_OUTPUT = 64 << 20;
  // A server that has no session, or is just ending, counts as no server.
  private static final Pattern NO_SERVER =
      Pattern.compile(
          "no server running.*|error connecting to .*\\(No such file or directory\\)|server"
              + " exited.*|no current target");

  private final Settings settings;
  private final ChildProcesses processes = new ChildProcesses();
  private volatile boolean closed;

  TmuxClient(Settings settings) {
    this.settings = settings;
  }

  /** Runs commands in order up to the first that fails, and returns what they printed. */
  String run(
      @Nullable String socket, @Nullable Path folder, String input, List<List<String>> commands) {

    if (!UTF_8.newEncoder().canEncode(input)) {
      throw Checks.badArgument("The text has half a surrogate pair, which UTF-8 cannot hold.");
    }
    // The verb is part of its name, so that a timeout tells which command hung.
    Program tmux = new Program(settings.tmux().path(), "tmux " + commands.get(0).get(0));
    Map<String, String> environment = Variables.forChildren(settings.environment());
    Exit exit =
        run(
            new Command(tmux, arguments(socket, commands), environment, folder).withPathAsGiven(),
            input);
    String said = Text.excerpt(exit.stderr());
    // tmux exits with 0 when it cannot make its socket.
    if (exit.code() != 0 || said.startsWith("error creating")) {
      throw SessionControlException.of(
          NO_SERVER.matcher(said).matches() ? Reason.UNREACHABLE : Reason.DOOR_FAILED,
          "tmux failed: " + (said.isEmpty() ? "exit code " + exit.code() : said) + ".");
    }
    return exit.stdout();
  }

  private Exit run(Command command, String input) {
    try {
      return processes.run(
          command, input.getBytes(UTF_8), LONGEST_OUTPUT, Deadline.after(settings.timeout()));
    } catch (SessionControlException e) {
      throw closed && e.reason() == Reason.CANCELLED ? SupervisorErrors.closed() : e;
    }
  }

  /** Ends the clients that still run. A server that one started has detached itself, and stays. */
  @Override
  public void close() {
    closed = true;
    processes.close();
  }

  private static List<String> arguments(@Nullable String socket, List<List<String>> commands) {
    // Without -u, tmux replaces what is not ASCII unless the locale is UTF-8.
    List<String> argv = new ArrayList<>(List.of("-u"));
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
}
