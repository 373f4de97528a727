package dev.sessioncontrol.remote.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ChildProcess;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Text;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;

/** JSON-RPC on a command's stdio. All calls share one run of it, until that run is lost. */
public final class CommandLink implements Link {
  private final List<String> words;
  private final Map<String, String> environment;
  private final ExecutorService threads;
  private final Deque<CommandRun> runs = new ArrayDeque<>();
  private boolean closed;

  public CommandLink(List<String> words, Map<String, String> environment, ExecutorService threads) {
    this.words = words;
    this.environment = environment;
    this.threads = threads;
  }

  @Override
  public void carry(Exchange exchange) throws LinkFailure {
    current().carry(exchange);
  }

  @Override
  public void close() {
    List<CommandRun> left;
    synchronized (this) {
      closed = true;
      left = List.copyOf(runs);
    }
    left.forEach(run -> run.end(LinkFailure.closed()));
    left.forEach(CommandRun::awaitEnd);
  }

  private synchronized CommandRun current() throws LinkFailure {
    if (closed) {
      throw LinkFailure.closed();
    }
    runs.removeIf(CommandRun::isGone);
    if (runs.isEmpty() || !runs.getLast().isUsable()) {
      runs.add(new CommandRun(startCommand(), threads));
    }
    return runs.getLast();
  }

  /** Starts it in our process group, so that ssh can ask for a password at the terminal. */
  private ChildProcess startCommand() throws LinkFailure {
    String name = words.get(0);
    try {
      Program program =
          Program.named(environment, name)
              .orElseThrow(
                  () -> LinkFailure.unreachable(Text.quoted(name) + " is not on the PATH"));
      return ChildProcess.startInOurGroup(
          new Command(program, words.subList(1, words.size()), environment, null)
              .withPathAsGiven());
    } catch (SessionControlException e) {
      throw LinkFailure.unreachable(e.getMessage());
    }
  }
}
