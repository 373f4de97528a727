package dev.sessioncontrol.pi.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Observes the one file that pi is told to open. */
final class PiAttempt implements Attempt {
  private final PiHome home;
  private final RenameDoor door;
  private final String id;
  private final Function<Deadline, Optional<Version>> version;
  private @Nullable Path file;

  PiAttempt(
      PiHome home,
      RenameDoor door,
      SessionMutation mutation,
      Function<Deadline, Optional<Version>> version) {
    this.version = version;
    this.home = home;
    this.door = door;
    this.id = mutation.session().orElseThrow();
  }

  @Override
  public String lockKey() {
    return Folders.real(home.sessions()).toString();
  }

  @Override
  public List<Path> storePaths() {
    return List.of(home.sessions());
  }

  @Override
  public Optional<String> version(Deadline deadline) {
    return version.apply(deadline).map(Version::toString);
  }

  @Override
  public String ran() {
    return file == null ? "" : door.narrate(file);
  }

  @Override
  public Snapshot before(Deadline deadline) {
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
    return snapshot(target, deadline);
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    Path path = Objects.requireNonNull(file);
    long size = before.target().orElseThrow().row().sizeBytes().orElseThrow();
    return door.open(path, () -> isBeingRewritten(path, size), deadline);
  }

  @Override
  public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    Path path = Objects.requireNonNull(file);
    return snapshot(
        StoreFiles.stat(path).map(stat -> SessionFile.read(path, stat, deadline)), deadline);
  }

  /** pi empties a file in an older format as it opens it, and writes it anew in place. */
  private static boolean isBeingRewritten(Path file, long sizeBefore) {
    try {
      return StoreFiles.stat(file).filter(now -> now.size() < sizeBefore).isPresent();
    } catch (SessionControlException e) {
      return true;
    }
  }

  private static Snapshot snapshot(Optional<SessionFile> target, Deadline deadline) {
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    target.ifPresent(
        session -> {
          Titles titles = Titles.read(session.path(), deadline);
          snapshot.add(
              Observation.builder(Observation.Role.TARGET, session.row(titles))
                  .traces(List.of(Trace.of("file", Trace.Place.ACTIVE, "in place")))
                  .storedTitle(titles.name())
                  .activity(Activity.UNKNOWN)
                  .build());
        });
    return snapshot.build();
  }
}
