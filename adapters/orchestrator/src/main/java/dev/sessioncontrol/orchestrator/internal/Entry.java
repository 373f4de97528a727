package dev.sessioncontrol.orchestrator.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.process.Node;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The orchestrator's command line.
 *
 * @param file its launcher, or the script that Node is to run
 * @param launch the program, with the script as its argument where there is one
 */
record Entry(Path file, Command launch) {
  private static final String OWN_VARIABLE = "SESSION_CONTROL_ORCHESTRATOR_BIN";
  private static final String ENTRY_VARIABLE = "SUPERCODE_ORCHESTRATOR_ENTRY";

  /** Deployments name the package's script, which need not be executable. */
  static Entry locate(HarnessContext context) {
    Optional<Path> script =
        context
            .program()
            .or(() -> context.pathVariable(OWN_VARIABLE))
            .or(() -> context.pathVariable(ENTRY_VARIABLE))
            .filter(path -> StoreFiles.name(path).endsWith(".mjs") && Files.isRegularFile(path))
            .map(Path::toAbsolutePath);
    Program program =
        script.isPresent()
            ? Node.locate(context)
            : Program.locate(context, "supercode-orchestrator", ENTRY_VARIABLE);
    Path file = script.orElse(program.path());
    return new Entry(
        file,
        new Command(
            program,
            script.map(Path::toString).stream().toList(),
            context.environment(),
            requireNonNull(file.getParent())));
  }

  Command command(List<String> arguments) {
    return new Command(
        launch.program(),
        Stream.concat(launch.arguments().stream(), arguments.stream()).toList(),
        launch.environment(),
        launch.folder());
  }

  /** Asks for the package's version, which touches no home. */
  Optional<Version> version(ChildProcesses children, Deadline deadline) {
    ChildProcesses.Exit exit = children.run(command(List.of("--version")), deadline);
    if (exit.code() != 0) {
      throw SessionControlException.of(
          Reason.DOOR_FAILED, failure(exit) + " Its installation needs mending.");
    }
    return Version.find(exit.stdout());
  }

  /** Describes a run that gave no reply. */
  static String failure(ChildProcesses.Exit exit) {
    String said = Node.error(exit.stderr());
    return "The orchestrator's command exited with "
        + exit.code()
        + " and no reply"
        + (said.isEmpty() ? "" : ": " + said)
        + ".";
  }
}
