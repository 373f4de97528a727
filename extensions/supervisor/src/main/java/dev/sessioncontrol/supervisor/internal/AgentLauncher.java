package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.supervisor.Registration;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.SupervisedSession.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** Registers sessions, and launches their agents in tmux. */
record AgentLauncher(
    Settings settings, Database database, Tmux tmux, Authority authority, Reporters reporters) {
  private static final Pattern SHELL_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  // These describe the caller's terminal or shell, and a shell refuses to set some of them.
  private static final Pattern CALLERS_OWN =
      Pattern.compile(
          "TERM|TERM_PROGRAM.*|COLUMNS|LINES|PWD|OLDPWD|SHLVL|_|E?UID|PPID|OPTIND|SHELLOPTS|BASHOPTS|BASH_VERSINFO");

  SupervisedSession register(Registration request) {
    UUID id = UUID.randomUUID();
    Path projectPath = request.projectPath().map(AgentLauncher::real).orElse(null);
    String name = request.name().orElseGet(() -> Names.derived(id, projectPath));
    if (request.cwd().isEmpty()) {
      return database.get(store -> store.sessions().save(describe(request, id, name)));
    }
    Path workdir = real(request.cwd().get());
    Checks.require(
        Files.isDirectory(workdir),
        "The working folder " + Text.quoted(workdir.toString()) + " is not a folder.");
    boolean taken =
        Panes.listIfAny(tmux, null).stream().anyMatch(pane -> pane.sessionName().equals(name));
    if (taken && request.name().isPresent()) {
      throw SessionControlException.of(
          Reason.IN_USE,
          "tmux has a session named "
              + Text.quoted(name)
              + " already. Choose another name, or delete that one.");
    }
    boolean needsSuffix = taken || (request.name().isEmpty() && isRegistered(name));
    return launch(request, id, needsSuffix ? name + "-" + Names.shortId(id) : name, workdir);
  }

  /**
   * Returns the spelling under which a folder is stored and looked up: its real path, or if it is
   * not there, its normalized absolute path.
   */
  static Path real(Path folder) {
    try {
      return folder.toRealPath();
    } catch (IOException e) {
      return folder.toAbsolutePath().normalize();
    }
  }

  /**
   * Makes the pane, records the launch and only then starts the agent, whose first hook must find
   * it.
   */
  private SupervisedSession launch(Registration request, UUID id, String name, Path workdir) {
    Program program = settings.program(request.harness());
    Map<String, String> environment = environment(request.harness(), program);
    List<String> command = new ArrayList<>(List.of(program.path().toString()));
    command.addAll(reporters.arguments(request.harness(), request.arguments()));
    command.addAll(request.arguments());
    reporters.install();

    PaneRef pane = tmux.create(name, workdir, id);
    try {
      SupervisedSession session =
          describe(request, id, name)
              .harness(request.harness())
              .cwd(workdir.toString())
              .status(Status.ACTIVE)
              .pid(pane.pid())
              .build();
      database.run(
          store -> {
            store.sessions().save(session, pane);
            environment.putAll(authority.grant(store, id, id + ":" + pane.id().substring(1)));
          });
      tmux.release(pane, id, script(workdir, environment, command));
      return session;
    } catch (RuntimeException e) {
      Cleanup.attempt("ending a failed launch", () -> tmux.killPane(pane));
      Cleanup.attempt("retiring a failed launch", () -> authority.retire(id));
      Cleanup.attempt(
          "dropping a failed launch", () -> database.run(store -> store.sessions().remove(id)));
      throw e;
    }
  }

  private static SupervisedSession.Builder describe(Registration request, UUID id, String name) {
    return SupervisedSession.builder(id, name, Instant.now())
        .project(request.project())
        .projectPath(request.projectPath().map(path -> real(path).toString()).orElse(null));
  }

  private boolean isRegistered(String name) {
    return database.sessions().stream().anyMatch(entry -> entry.session().name().equals(name));
  }

  private Map<String, String> environment(HarnessId harness, Program program) {
    Map<String, String> variables = Variables.forChildren(settings.environment());
    variables
        .keySet()
        .removeIf(
            name -> !SHELL_NAME.matcher(name).matches() || CALLERS_OWN.matcher(name).matches());
    variables.forEach(AgentLauncher::checkWasDecoded);
    variables.putAll(reporters.environment(harness, variables));
    program.addFolderTo(variables, "PATH", ':');
    return variables;
  }

  /**
   * Refuses a variable that the JVM could not decode. It is passed on as text, so bytes would be
   * lost.
   */
  private static void checkWasDecoded(String name, String value) {
    if (value.contains("\uFFFD")) {
      throw Checks.badArgument(
          "The variable "
              + Text.quoted(name)
              + " has bytes that this JVM's locale cannot read. Start it in a UTF-8 locale, or"
              + " unset the variable.");
    }
  }

  /**
   * Returns the shell script that starts the agent. It uses exec, so that no shell is left to run
   * what is typed after the agent has ended.
   */
  private static String script(
      Path workdir, Map<String, String> environment, List<String> command) {
    return "cd "
        + ShellWords.quote(workdir.toString())
        + " && export "
        + ShellWords.assignments(environment)
        + "&& exec "
        + ShellWords.join(command);
  }
}
