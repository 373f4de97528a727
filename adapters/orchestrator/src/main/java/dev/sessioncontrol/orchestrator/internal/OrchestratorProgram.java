package dev.sessioncontrol.orchestrator.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.process.Node;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The orchestrator's command line: its launcher, or a script that Node is to run. */
public final class OrchestratorProgram extends HarnessProgram {
  private static final String OWN_VARIABLE = "SESSION_CONTROL_ORCHESTRATOR_BIN";
  private static final String ENTRY_VARIABLE = "SUPERCODE_ORCHESTRATOR_ENTRY";
  private static final String NAME = "supercode-orchestrator";

  public OrchestratorProgram(HarnessContext context) {
    super(context, NAME);
  }

  @Override
  public Program locate() {
    return script()
        .map(file -> new Program(file, file.toString()))
        .orElseGet(() -> Program.locate(context, NAME, ENTRY_VARIABLE));
  }

  Command command(String... arguments) {
    Program entry = locate();
    Optional<String> script = script().map(Path::toString);
    return new Command(
        script.isPresent() ? Node.locate(context) : entry,
        Stream.concat(script.stream(), Stream.of(arguments)).toList(),
        context.environment(),
        entry.path().getParent());
  }

  /** Asks for the package's version, which touches no home. A daemon does not tell its own. */
  @Override
  protected Optional<Version> askVersion(Program entry, Deadline deadline) {
    ChildProcesses.Exit exit = processes().run(command("--version"), deadline);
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

  /** Deployments name the package's script, which need not be executable. */
  private Optional<Path> script() {
    return context
        .program()
        .or(() -> context.pathVariable(OWN_VARIABLE))
        .or(() -> context.pathVariable(ENTRY_VARIABLE))
        .filter(path -> StoreFiles.name(path).endsWith(".mjs") && Files.isRegularFile(path))
        .map(Path::toAbsolutePath);
  }
}
