package dev.sessioncontrol.orchestrator.internal;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs the orchestrator's command line, which loads the home, applies one verb and saves. */
final class ColdDoor extends OrchestratorDoor {
  private final ChildProcesses processes;
  private final Command command;
  private @Nullable Receipt said;

  ColdDoor(OrchestratorHome home, Request request, OrchestratorProgram program) {
    super("cold", home, request);
    this.processes = program.processes();
    this.command =
        program.command(
            request.op(),
            "--root",
            home.root().toString(),
            "--profile",
            home.profile(),
            "--json",
            inAscii(Json.write(request.arguments())));
  }

  /**
   * Workers run under a daemon, and none is seen. A lock that is there is a crash's, or that of a
   * daemon on another machine that shares the folder.
   */
  @Override
  Activity activity() {
    return StoreFiles.exists(home.lock()) ? Activity.UNKNOWN : Activity.IDLE;
  }

  @Override
  public Receipt open(BooleanSupplier halfway, Deadline deadline) {
    // A save replaces one file, so there is no halfway.
    Receipt ofRun = processes.change(command, this::read, () -> false, deadline);
    // The reply comes last, and so stands even if a signal then ended the process.
    return requireNonNullElse(said, ofRun);
  }

  @Override
  Optional<String> caveat() {
    return DaemonLock.holder(home)
        .map(
            pid ->
                "A daemon, process "
                    + pid
                    + ", started meanwhile. If it loaded the home first, its next save brings the"
                    + " binding back.");
  }

  private Receipt read(ChildProcesses.Exit exit) {
    said =
        exit.stdout()
            .lines()
            .flatMap(line -> accept(line, why -> Receipt.refused(Reason.DOOR_FAILED, why)).stream())
            .findFirst()
            .orElseGet(() -> unanswered(exit));
    return said;
  }

  private static Receipt unanswered(ChildProcesses.Exit exit) {
    String failure = OrchestratorProgram.failure(exit);
    // Node resolves every import before it runs any code.
    return exit.stderr().contains("ERR_MODULE_NOT_FOUND")
        ? Receipt.notSent(
            Reason.NOT_INSTALLED, failure + " Install its dependencies, or start its daemon.")
        : Receipt.lost(Reason.DOOR_FAILED, failure);
  }

  /** In a locale that cannot spell a character, the JVM would pass "?", and so another surface. */
  private static String inAscii(String json) {
    return json.chars()
        .mapToObj(
            unit ->
                unit < 0x7F
                    ? Character.toString(unit)
                    : "\\u" + HexFormat.of().toHexDigits((char) unit))
        .collect(joining());
  }
}
