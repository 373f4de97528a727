package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.supervisor.Supervisor;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What every command is given: the terminal, the shared options, and a way to open a control. */
final class Cli {
  private final Terminal terminal;
  private final Hosts hosts;
  private final Map<String, String> environment;
  private final @Nullable String serverToken;
  private final LocalSetup local;
  private final CommonOptions options = new CommonOptions();
  private @Nullable Display display;

  Cli(
      Terminal terminal,
      Map<String, String> environment,
      Supplier<LocalSessionControl.Builder> builders) {
    this.terminal = terminal;
    // No harness, and so no agent, is given the token that lets a caller into the server.
    this.environment = new HashMap<>(environment);
    this.serverToken = this.environment.remove(ServeCommand.TOKEN_VARIABLE);
    this.hosts = new Hosts(environment);
    this.local = new LocalSetup(terminal, this.environment, builders);
  }

  int run(String... args) {
    return new Invocation(this, options, List.of(args)).run();
  }

  Terminal terminal() {
    return terminal;
  }

  /** Asks the terminal for its size once, and only if a command needs it. */
  Display display() {
    if (display == null) {
      display = Display.of(terminal, environment);
    }
    return display;
  }

  Map<String, String> environment() {
    return environment;
  }

  Optional<String> serverToken() {
    return Optional.ofNullable(serverToken);
  }

  Hosts hosts() {
    return hosts;
  }

  Optional<Duration> timeout() {
    return Optional.ofNullable(options.timeout);
  }

  boolean json() {
    return options.json;
  }

  Output output() {
    return json() ? new JsonOutput(terminal) : text();
  }

  TextOutput text() {
    return new TextOutput(terminal, display());
  }

  LocalSetup local() {
    return local;
  }

  SessionControl open() {
    return hosts
        .other()
        .map(name -> hosts.open(name, timeout()))
        .orElseGet(() -> builder().build());
  }

  SessionControl open(HarnessId harness, @Nullable URI baseUrl) {
    if (baseUrl != null && hosts.other().isPresent()) {
      throw invalid("--base-url cannot be used with --host: a host knows its own servers.");
    }
    return baseUrl == null ? open() : builder().endpoint(harness, baseUrl).build();
  }

  Supervisor supervisor() {
    Supervisor.Builder builder = Supervisor.builder(environment);
    return timeout().map(builder::timeout).orElse(builder).build();
  }

  /** Asks the user, and returns why the command may not go on, if it may not. */
  Optional<SessionControlException> ask(String question, String toDo) {
    if (!terminal.isInteractive()) {
      return Optional.of(
          invalid("There is no terminal to ask on. Add --yes to " + toDo + " without asking."));
    }
    return terminal.confirm(question)
        ? Optional.empty()
        : Optional.of(SessionControlException.of(Reason.CANCELLED, "Not confirmed."));
  }

  /** Goes on only if the user agrees. */
  void confirm(String question, String toDo) {
    Optional<SessionControlException> refusal = ask(question, toDo);
    if (refusal.isPresent()) {
      throw refusal.get();
    }
  }

  static SessionControlException invalid(String message) {
    return SessionControlException.of(Reason.BAD_ARGUMENT, message);
  }

  static int exitCode(Reason.Kind kind) {
    return switch (kind) {
      case FAILED -> 1;
      case INVALID -> 2;
      case UNSUPPORTED -> 3;
    };
  }

  private LocalSessionControl.Builder builder() {
    LocalSessionControl.Builder builder = local.builder();
    return timeout().map(builder::timeout).orElse(builder);
  }
}
