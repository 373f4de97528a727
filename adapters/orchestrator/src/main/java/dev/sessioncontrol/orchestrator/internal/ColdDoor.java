package dev.sessioncontrol.orchestrator.internal;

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
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Runs the orchestrator's command line, which loads the home, applies one verb and saves. */
final class ColdDoor implements OrchestratorDoor {
  private final ChildProcesses children;
  private final Entry entry;
  private final OrchestratorHome home;

  ColdDoor(ChildProcesses children, Entry entry, OrchestratorHome home) {
    this.children = children;
    this.entry = entry;
    this.home = home;
  }

  @Override
  public String name() {
    return "cold";
  }

  /**
   * Workers run under a daemon, and none is seen. A lock that is there is a crash's, or that of a
   * daemon on another machine that shares the folder.
   */
  @Override
  public Activity activity() {
    return StoreFiles.exists(home.lock()) ? Activity.UNKNOWN : Activity.IDLE;
  }

  @Override
  public Answer open(Request request, Deadline deadline) {
    Command command =
        entry.command(
            List.of(
                request.op(),
                "--root",
                home.root().toString(),
                "--profile",
                request.profile(),
                "--json",
                inAscii(Json.write(request.arguments()))));
    AtomicReference<Answer> answered = new AtomicReference<>();
    // A save replaces one file, so there is no halfway.
    Receipt receipt =
        children.change(
            command,
            exit -> answered.updateAndGet(none -> answer(exit)).receipt(),
            () -> false,
            deadline);
    return Optional.ofNullable(answered.get()).orElse(Answer.of(receipt));
  }

  @Override
  public Optional<String> caveat() {
    return DaemonLock.holder(home)
        .map(
            pid ->
                "A daemon, process "
                    + pid
                    + ", started meanwhile. If it loaded the home first, its next save brings the"
                    + " binding back.");
  }

  private static Answer answer(ChildProcesses.Exit exit) {
    return exit.stdout()
        .lines()
        .flatMap(
            line -> Answer.parse(line, said -> Receipt.refused(Reason.DOOR_FAILED, said)).stream())
        .findFirst()
        .orElseGet(() -> Answer.of(unanswered(exit)));
  }

  private static Receipt unanswered(ChildProcesses.Exit exit) {
    // Node resolves every import before it runs any code.
    return exit.stderr().contains("ERR_MODULE_NOT_FOUND")
        ? Receipt.notSent(
            Reason.NOT_INSTALLED,
            Entry.failure(exit) + " Install its dependencies, or start its daemon.")
        : Receipt.lost(Reason.DOOR_FAILED, Entry.failure(exit));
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
