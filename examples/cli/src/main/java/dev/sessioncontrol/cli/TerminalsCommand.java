package dev.sessioncontrol.cli;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.supervisor.LaunchClaim;
import dev.sessioncontrol.supervisor.PaneInput;
import dev.sessioncontrol.supervisor.Registration;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.Supervisor;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The supervisor's verbs. Each works on the state folder and on tmux, so none needs a server. */
@Command(
    name = "terminals",
    description = "Launch, watch and steer agents in tmux.",
    synopsisSubcommandLabel = "COMMAND")
final class TerminalsCommand {
  private static final String SESSION = "The session's id, or its exact name.";

  private final Cli cli;

  TerminalsCommand(Cli cli) {
    this.cli = cli;
  }

  @Command(description = "List the sessions.")
  int list(
      @Option(names = "--project", paramLabel = "DIR", description = "Only those of this folder.")
          @Nullable Path project) {
    return with(
        (supervisor, out) ->
            out.sessions(project == null ? supervisor.list() : supervisor.list(project)));
  }

  @Command(description = "Start a harness in a new tmux session.")
  int launch(
      @Parameters(index = "0", paramLabel = "HARNESS") String harness,
      @Parameters(index = "1..*", paramLabel = "ARG", description = "For the harness, after --.")
          @Nullable List<String> arguments,
      @Option(
              names = "--cwd",
              paramLabel = "DIR",
              defaultValue = ".",
              description = "Default: the current folder.")
          Path cwd,
      @Option(
              names = "--name",
              paramLabel = "NAME",
              description = "Default: tm- and the folder's name.")
          @Nullable String name) {
    Registration registration =
        Registration.builder(cwd.toAbsolutePath().normalize().toString())
            .projectPath(cwd)
            .cwd(cwd)
            .name(name)
            .harness(Converters.harness(harness))
            .arguments(arguments == null ? List.of() : arguments)
            .build();
    return with(
        (supervisor, out) -> {
          out.session(supervisor.register(registration));
          if (!supervisor.hasListener()) {
            cli.terminal()
                .note(
                    "Warning: nothing is listening, so the agent's hooks are dropped until"
                        + " `session-control terminals listen` or `serve` runs.");
          }
        });
  }

  @Command(description = "Show one session.")
  int show(@Parameters(paramLabel = "SESSION", description = SESSION) String session) {
    return with((supervisor, out) -> out.session(supervisor.resolve(session)));
  }

  /** One {@code --key} or {@code --text}. As a group, they keep the order that they came in. */
  static final class Input {
    @Option(
        names = "--key",
        paramLabel = "KEY",
        description =
            "Press Up, Down, Left, Right, Home, End, PageUp, PageDown, Enter, Newline, Escape, Tab,"
                + " Shift-Tab, Space, Backspace, Delete, Ctrl-A to Ctrl-Z, or one character.")
    private @Nullable String key;

    @Option(names = "--text", paramLabel = "TEXT", description = "Type this, with no Enter.")
    private String text = "";

    PaneInput checked() {
      return key == null ? PaneInput.text(text) : PaneInput.key(key);
    }
  }

  @Command(description = "Type one line and Enter, or keys and texts in turn, and show the pane.")
  int send(
      @Parameters(index = "0", paramLabel = "SESSION", description = SESSION) String session,
      @Parameters(
              index = "1",
              arity = "0..1",
              paramLabel = "LINE",
              description = "Text, never the name of a key.")
          @Nullable String line,
      @ArgGroup(multiplicity = "0..*") @Nullable List<Input> given) {
    List<PaneInput> input = given == null ? List.of() : given.stream().map(Input::checked).toList();
    if ((line == null) == input.isEmpty()) {
      throw Cli.invalid("Give either a LINE, which is sent with Enter, or --key and --text.");
    }
    return with(
        (supervisor, out) -> {
          UUID id = supervisor.resolve(session).id();
          out.pane(line == null ? supervisor.type(id, input) : supervisor.command(id, line));
        });
  }

  @Command(description = "Show the end of a session's pane.")
  int output(
      @Parameters(paramLabel = "SESSION", description = SESSION) String session,
      @Option(
              names = "--lines",
              paramLabel = "N",
              defaultValue = "50",
              description = "Default: 50.")
          int lines) {
    return with(
        (supervisor, out) -> out.pane(supervisor.output(supervisor.resolve(session).id(), lines)));
  }

  @Command(description = "Note that a session is paused. The agent is not told.")
  int pause(
      @Parameters(paramLabel = "SESSION", description = SESSION) String session,
      @Option(
              names = "--summary",
              paramLabel = "TEXT",
              description = "Default: the end of its pane.")
          @Nullable String summary) {
    return with(
        (supervisor, out) ->
            out.session(supervisor.pause(supervisor.resolve(session).id(), summary)));
  }

  @Command(description = "Make a paused session active.")
  int resume(@Parameters(paramLabel = "SESSION", description = SESSION) String session) {
    return with(
        (supervisor, out) -> out.session(supervisor.resume(supervisor.resolve(session).id())));
  }

  @Command(description = "Drop a session, and end its pane with the agent in it.")
  int delete(
      @Parameters(paramLabel = "SESSION", description = SESSION) String session,
      @Option(names = "--yes", description = "Do not ask.") boolean yes) {
    return with(
        (supervisor, out) -> {
          SupervisedSession target = supervisor.resolve(session);
          if (!yes) {
            confirm(target);
          }
          out.deleted(target, supervisor.delete(target.id()));
        });
  }

  @Command(
      description = "Drop the sessions that tmux no longer has, and stop those that have ended.")
  int reap() {
    return with((supervisor, out) -> out.reaped(supervisor.reap()));
  }

  @Command(description = "Adopt the agents that something else started.")
  int discover() {
    return with((supervisor, out) -> out.discovered(supervisor.discover()));
  }

  @Command(description = "Show the latest hook events.")
  int events(
      @Parameters(arity = "0..1", paramLabel = "SESSION", description = SESSION)
          @Nullable String session,
      @Option(names = "--cursor", paramLabel = "N", description = "Only those after this number.")
          long cursor) {
    return with(
        (supervisor, out) ->
            out.events(
                session == null
                    ? supervisor.events(cursor)
                    : supervisor.events(supervisor.resolve(session).id(), cursor)));
  }

  @Command(description = "Take agents' hooks until interrupted. `serve` does this too.")
  int listen() {
    return with(
        (supervisor, out) -> {
          out.listening(supervisor.listen());
          if (cli.terminal().reportLostOutput()) {
            return;
          }
          try {
            new CountDownLatch(1).await();
          } catch (InterruptedException e) {
            // The interrupt is how this command is ended, and the listener is still to be closed.
          }
        });
  }

  @Command(description = "Check that the caller is a launch that stands, and show its session.")
  int whoami() {
    LaunchClaim claim =
        LaunchClaim.fromEnvironment(cli.environment())
            .orElseThrow(
                () ->
                    Cli.invalid(
                        "This process was not started by a launch: it has no launch token."));
    return with(
        (supervisor, out) ->
            out.session(
                supervisor
                    .verify(claim)
                    .orElseThrow(
                        () ->
                            SessionControlException.of(
                                Reason.UNAUTHORIZED,
                                "This launch has no authority: no hook has attested it yet, or it"
                                    + " has been retired."))));
  }

  private void confirm(SupervisedSession target) {
    if (!cli.terminal().isInteractive()) {
      throw Cli.invalid("There is no terminal to ask on. Add --yes to end " + target.name() + ".");
    }
    if (!cli.terminal()
        .confirm("End " + Terminal.printable(target.name()) + " and the agent in it?")) {
      throw SessionControlException.of(Reason.CANCELLED, "Nothing was changed.");
    }
  }

  private int with(BiConsumer<Supervisor, TerminalsOutput> work) {
    try (Supervisor supervisor = cli.supervisor()) {
      work.accept(
          supervisor,
          cli.json()
              ? new TerminalsJson(cli.terminal())
              : new TerminalsText(cli.terminal(), cli.display(), supervisor::list));
    }
    return 0;
  }
}
