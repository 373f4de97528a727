package dev.sessioncontrol.remote.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutorService;

/** JSON-RPC on a command's stdio. All calls share one run of it, until that run is lost. */
public final class CommandLink implements Link {
  private final Command command;
  private final ExecutorService threads;
  private final Deque<CommandRun> runs = new ArrayDeque<>();
  private boolean closed;

  public CommandLink(Command command, ExecutorService threads) {
    this.command = command;
    this.threads = threads;
  }

  @Override
  public void start(Exchange exchange) {
    threads.execute(
        () -> {
          try {
            current().carry(exchange);
          } catch (LinkFailure e) {
            exchange.fail(e);
          }
        });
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
      runs.add(new CommandRun(new Child(command.start(), threads), threads));
    }
    return runs.getLast();
  }
}
