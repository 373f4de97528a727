package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Runs {@code codex archive}, {@code unarchive} or {@code delete}. */
final class CliDoor implements CodexDoor {
  private final ChildProcesses children;
  private final CodexHome home;
  private final SessionVerb verb;
  private final Command command;

  CliDoor(
      ChildProcesses children, CodexHome home, CodexRelease release, SessionVerb verb, String id) {
    this.children = children;
    this.home = home;
    this.verb = verb;
    List<String> arguments = new ArrayList<>();
    if (release.hasDaemon()) {
      // The shared daemon owns the locks of the threads that it runs, and would delete one
      // mid-turn.
      arguments.add("--no-daemon");
    }
    arguments.add(verb.wireName());
    if (verb == SessionVerb.DELETE) {
      arguments.add("--force");
    }
    arguments.addAll(List.of("--", id));
    this.command = home.command(release.program(), arguments);
  }

  @Override
  public String ran() {
    return home.environment().narrate(command);
  }

  @Override
  public Receipt open(Snapshot before, BooleanSupplier halfway, Deadline deadline) {
    return children.change(
        command,
        exit -> exit.code() == 0 ? Receipt.ok() : Refusals.ofCommand(verb, exit, before),
        halfway,
        () -> Backfill.isUnderWay(home),
        deadline);
  }
}
