package dev.sessioncontrol.cli;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.StateFiles;
import dev.sessioncontrol.host.internal.files.UserFolders;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Installs the Claude Agent SDK where the library looks for it. Its licence does not let us ship
 * it.
 *
 * @param environment npm gets all of it, since that holds the user's registry and proxy
 */
record SdkInstallation(Map<String, String> environment) {
  /** The version is the one that the adapter was tested on. */
  static final String PACKAGE = "@anthropic-ai/claude-agent-sdk@0.3.358";

  Path folder() {
    return new UserFolders(environment)
        .ownData()
        .orElseThrow(() -> Cli.invalid("HOME is not set, so there is no folder to install into."))
        .resolve("claude-code-sdk");
  }

  /** The optional packages are one more copy of Claude Code, which the library never runs. */
  Command command() {
    return new Command(
        Program.tool(environment, "npm", Optional.empty()),
        List.of(
            "install",
            "--prefix",
            folder().toString(),
            "--ignore-scripts",
            "--omit=optional",
            "--save-exact",
            "--no-audit",
            "--no-fund",
            "--no-update-notifier",
            "--loglevel=error",
            PACKAGE),
        environment,
        folder());
  }

  List<String> plan() {
    return List.of(
        "would install " + PACKAGE + ", which is under Anthropic's own licence",
        TextOutput.detail("by", command().line()),
        TextOutput.detail("undo", "by removing " + folder()));
  }

  /** Runs npm, which also finishes an installation that was cut short. */
  void run(Duration timeout) {
    Command command = command();
    try {
      StateFiles.createFolderOf(folder().resolve("package.json"));
    } catch (IOException e) {
      throw Checks.failure(
          Reason.DOOR_FAILED, "Cannot create " + folder() + ": " + FileErrors.why(e) + ".", e);
    }
    ChildProcesses.Exit exit;
    try (ChildProcesses processes = new ChildProcesses()) {
      exit = processes.run(command, Deadline.after(timeout));
    } catch (SessionControlException e) {
      throw failure(e.reason(), e.getMessage());
    }
    if (exit.code() != 0) {
      throw failure(
          Reason.DOOR_FAILED,
          "npm exited with " + exit.code() + ": " + Text.excerpt(exit.stderr()));
    }
  }

  /** Returns a failure after npm was started, and so may have written to the folder. */
  SessionControlException failure(Reason reason, String message) {
    return SessionControlException.builder(reason, message)
        .effect(Effect.UNKNOWN)
        .ran(command().line())
        .build();
  }
}
