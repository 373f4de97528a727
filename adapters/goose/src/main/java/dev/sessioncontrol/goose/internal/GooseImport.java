package dev.sessioncontrol.goose.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.ScratchHome;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.threads.Interrupts;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.harness.Change;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Runs {@code goose session import} on a file in a scratch folder. The import over ACP takes the
 * same file, but as one string, which would have to fit into memory.
 */
record GooseImport(Change<GooseHome> change) {
  private static final Duration LOOK = Duration.ofSeconds(3);

  /** Refuses a goose that is not installed, so that a plan does too. */
  GooseImport {
    change.program().locate();
  }

  String ran() {
    return change.home().environment().narrate(command("FILE", Path.of(".")));
  }

  /** Imports a session under a mark. The receipt names the new session, also after a failure. */
  Receipt send(ImportFile file, List<String> earlierMarks, String mark, Deadline deadline) {
    List<String> marks = Stream.concat(earlierMarks.stream(), Stream.of(mark)).toList();
    try (ScratchHome scratch = ScratchHome.create()) {
      Path path = scratch.write("session.json", out -> file.writeTo(out, marks));
      List<SessionRef> known = marked(mark, deadline);
      Receipt receipt =
          change
              .program()
              .processes()
              .change(
                  command(path.toString(), scratch.folder()),
                  exit -> exit.toReceipt("goose", exit.code() == 0),
                  // goose makes the row first, and stores the messages in a later transaction.
                  () -> made(mark, known).isPresent(),
                  deadline);
      return made(mark, known).map(receipt::creating).orElse(receipt);
    } catch (IOException e) {
      return Receipt.notSent(
          Reason.DOOR_FAILED,
          "The file for goose's import could not be written: " + FileErrors.why(e) + ".");
    } catch (SessionControlException e) {
      return Receipt.notSent(e);
    }
  }

  /**
   * Looks also after the caller has given up. A store that cannot be read fails the proof later.
   */
  private Optional<SessionRef> made(String mark, List<SessionRef> known) {
    return Interrupts.putAside(
        () -> {
          try {
            return marked(mark, Deadline.after(LOOK)).stream()
                .filter(ref -> !known.contains(ref))
                .findFirst();
          } catch (SessionControlException e) {
            return Optional.empty();
          }
        });
  }

  private List<SessionRef> marked(String mark, Deadline deadline) {
    try (GooseStore store = GooseStore.open(change.home(), deadline)) {
      return store.marked(mark).stream().map(session -> session.row().ref()).toList();
    }
  }

  private Command command(String file, Path folder) {
    return change
        .home()
        .environment()
        .command(change.program().locate(), List.of("session", "import", file), folder);
  }
}
