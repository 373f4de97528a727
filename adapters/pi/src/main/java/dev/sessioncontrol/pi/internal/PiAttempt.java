package dev.sessioncontrol.pi.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Observes the one file that pi is told to open. */
final class PiAttempt extends AbstractAttempt<PiHome> {
  private final Program pi;
  private @Nullable Path file;

  PiAttempt(Change<PiHome> change) {
    super(change);
    this.pi = change.program().locate();
  }

  @Override
  protected Door door() {
    return new RenameDoor(change, pi, Objects.requireNonNull(file));
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    String id = change.id();
    List<SessionFile> found = new PiStore().filesOf(home, id, deadline);
    if (found.size() > 1) {
      throw SessionControlException.of(
          Reason.BLOCKED,
          "Both %s and %s have the id %s. Move one of them away, or rename it in pi."
              .formatted(found.get(0).path(), found.get(1).path(), id));
    }
    Optional<SessionFile> target = found.stream().findFirst();
    file = target.map(SessionFile::path).orElse(null);
    // pi 0.73 would append to the unfinished line, and so lose both it and the name.
    if (target.isPresent() && !target.get().complete()) {
      throw SessionControlException.of(
          Reason.BLOCKED,
          "The last line of "
              + file
              + " is unfinished. Try again if pi is writing it; else end it with a line feed.");
    }
    target.ifPresent(session -> snapshot.add(observe(session, deadline)));
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    Path path = Objects.requireNonNull(file);
    long size = before.target().orElseThrow().row().sizeBytes().orElseThrow();
    return door().open(() -> isBeingRewritten(path, size), deadline);
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    Path path = Objects.requireNonNull(file);
    StoreFiles.stat(path)
        .ifPresent(stat -> snapshot.add(observe(SessionFile.read(path, stat, deadline), deadline)));
  }

  /** pi empties a file in an older format as it opens it, and writes it anew in place. */
  private static boolean isBeingRewritten(Path file, long sizeBefore) {
    try {
      return StoreFiles.stat(file).filter(now -> now.size() < sizeBefore).isPresent();
    } catch (SessionControlException e) {
      return true;
    }
  }

  private static Observation observe(SessionFile session, Deadline deadline) {
    SessionName name = SessionName.read(session.path(), deadline);
    return observation(Observation.Role.TARGET, session.row(name))
        .traces(List.of(Trace.of("file", Trace.Place.ACTIVE, "in place")))
        .storedTitle(name.given())
        .build();
  }
}
