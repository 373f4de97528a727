package dev.sessioncontrol.cli;

import static java.util.stream.Collectors.toSet;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "backups", description = "List backups, or discard them.", sortOptions = false)
final class BackupsCommand implements Callable<Integer> {
  private final Cli cli;

  @Option(
      names = "--older-than",
      paramLabel = "TIME",
      description = "Only those made longer ago, as in 30d.")
  private @Nullable Duration olderThan;

  @Option(names = "--discard", description = "Remove them for good.")
  private boolean discard;

  @Option(names = "--dry-run", description = "Show what would be discarded, and remove nothing.")
  private boolean dryRun;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask.")
  private boolean yes;

  BackupsCommand(Cli cli) {
    this.cli = cli;
  }

  @Override
  public Integer call() {
    Instant cutoff = olderThan == null ? Instant.MAX : Instant.now().minus(olderThan);
    try (SessionControl control = cli.open()) {
      List<Notice> unreadable = new ArrayList<>();
      List<SessionBackup> all = control.backups(unreadable::add);
      List<SessionBackup> chosen =
          all.stream().filter(backup -> backup.createdAt().isBefore(cutoff)).toList();
      if (!discard) {
        cli.output().backups(chosen, unreadable);
        return 0;
      }
      if (dryRun) {
        cli.output().discarded(chosen, unreadable, false);
        warnOfLastCopies(control, all, chosen);
        return 0;
      }
      if (!yes && !chosen.isEmpty()) {
        BackupTable.lines(cli.display(), chosen).forEach(cli.terminal()::note);
        warnOfLastCopies(control, all, chosen);
        cli.confirm("This cannot be undone. Discard " + Amounts.of(chosen) + "?", "discard");
      }
      return discard(control, chosen, unreadable);
    }
  }

  private int discard(SessionControl control, List<SessionBackup> chosen, List<Notice> unreadable) {
    List<SessionBackup> gone = new ArrayList<>();
    int exitCode = 0;
    for (SessionBackup backup : chosen) {
      try {
        if (Thread.currentThread().isInterrupted()) {
          throw SessionControlException.of(Reason.CANCELLED, "Interrupted. The rest are kept.");
        }
        control.discard(backup);
        gone.add(backup);
      } catch (SessionControlException e) {
        cli.output().error(SessionMutation.of(backup.row().ref()), e);
        exitCode = exitCode == 0 ? Cli.exitCode(e.kind()) : exitCode;
        if (e.reason() == Reason.CANCELLED) {
          break;
        }
      }
    }
    cli.output().discarded(gone, unreadable, true);
    return exitCode;
  }

  /** Names each conversation of which nothing would be left. */
  private void warnOfLastCopies(
      SessionControl control, List<SessionBackup> all, List<SessionBackup> chosen) {
    Set<SessionBackup> going = Set.copyOf(chosen);
    Set<SessionRef> staying =
        all.stream()
            .filter(backup -> !going.contains(backup))
            .map(backup -> backup.row().ref())
            .collect(toSet());
    chosen.stream()
        .map(backup -> backup.row().ref())
        .distinct()
        .filter(ref -> !staying.contains(ref) && !isKnownToExist(control, ref))
        .map(ref -> ref + " was not found in its harness, and would have no backup left.")
        .forEachOrdered(warning -> cli.terminal().note("warning: " + warning));
  }

  private static boolean isKnownToExist(SessionControl control, SessionRef ref) {
    try {
      return control.find(ref).isPresent();
    } catch (SessionControlException e) {
      return false;
    }
  }
}
