package dev.sessioncontrol.cli;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.server.HttpBinding;
import dev.sessioncontrol.server.SessionServer;
import dev.sessioncontrol.supervisor.Supervisor;
import dev.sessioncontrol.supervisor.SupervisorMethods;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Offer every verb to other programs, as JSON-RPC or over HTTP.",
    sortOptions = false)
final class ServeCommand implements Callable<Integer> {
  static final String TOKEN_VARIABLE = "SESSION_CONTROL_TOKEN";

  private final Cli cli;

  @Option(names = "--stdio", description = "On standard input and output, until the input ends.")
  private boolean stdio;

  @Option(names = "--socket", paramLabel = "PATH", description = "On a Unix socket, for this user.")
  private @Nullable Path socket;

  @Mixin private final HttpOptions http = new HttpOptions();

  ServeCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    try {
      serve();
      return 0;
    } catch (SessionControlException e) {
      (stdio ? cli.text() : cli.output()).error(e);
      return Cli.exitCode(e.kind());
    }
  }

  private void serve() {
    Optional<HttpBinding> binding = http.binding(cli.serverToken());
    if (!stdio && socket == null && binding.isEmpty()) {
      throw Cli.invalid("Say where to serve: --stdio, --socket PATH or --http HOST:PORT.");
    }
    try (SessionControl control = cli.open();
        Supervisor supervisor = supervisor();
        SessionServer server =
            SessionServer.builder(control)
                .methods(supervisor == null ? List.of() : SupervisorMethods.of(supervisor))
                .build()) {
      // A link on stdio is often one short visit from another host, which should leave nothing
      // here.
      if (supervisor != null && (socket != null || binding.isPresent())) {
        takeHooks(supervisor);
      }
      if (socket != null) {
        listen(server, socket);
      }
      binding.ifPresent(where -> listen(server, where));
      // Nobody may have learnt where it listens.
      if (!cli.terminal().reportLostOutput()) {
        awaitEnd(server);
      }
    }
  }

  /** Conversations can be served even where agents cannot be supervised. */
  private @Nullable Supervisor supervisor() {
    try {
      return cli.supervisor();
    } catch (SessionControlException e) {
      cli.terminal().note("warning: the mpm methods are not offered. " + e.getMessage());
      return null;
    }
  }

  private void takeHooks(Supervisor supervisor) {
    try {
      supervisor.listen();
    } catch (SessionControlException e) {
      cli.terminal().note("warning: agents' hooks are not taken. " + e.getMessage());
    }
  }

  private void listen(SessionServer server, Path file) {
    try {
      server.listen(file);
    } catch (IOException e) {
      throw cannotListen(file.toString(), e);
    }
    announce(file.toString());
  }

  private void listen(SessionServer server, HttpBinding binding) {
    try {
      announce(server.listen(binding).toString());
    } catch (IOException e) {
      throw cannotListen(http.address(), e);
    }
  }

  private void announce(String where) {
    if (stdio) {
      cli.terminal().note("Listening on " + where);
    } else if (cli.json()) {
      cli.terminal().json(JsonMap.of("listening", where));
    } else {
      cli.terminal().print("Listening on " + where);
    }
  }

  /** Waits for a signal or the input's end. The read is on another thread, as it ignores both. */
  private void awaitEnd(SessionServer server) {
    FutureTask<Boolean> reading =
        new FutureTask<>(
            () -> {
              server.serve(cli.terminal().rawIn(), cli.terminal().rawOut());
              return true;
            });
    if (stdio) {
      Thread reader = new Thread(reading, "session-control-stdio");
      reader.setDaemon(true);
      reader.start();
    }
    try {
      reading.get();
    } catch (InterruptedException e) {
      // The flag stays clear, so that closing waits for the calls that it cancels.
    } catch (ExecutionException e) {
      // The end of the output is judged as for any other command.
      if (!cli.terminal().outputHasEnded()) {
        throw SessionControlException.of(Reason.UNREACHABLE, "The streams broke: " + e.getCause());
      }
    }
  }

  private static SessionControlException cannotListen(String where, IOException e) {
    String why = e instanceof AccessDeniedException ? "Permission denied" : e.getMessage();
    return SessionControlException.of(Reason.IN_USE, "Cannot listen on " + where + ". " + why);
  }
}
