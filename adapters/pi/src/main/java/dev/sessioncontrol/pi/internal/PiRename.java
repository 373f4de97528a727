package dev.sessioncontrol.pi.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Has pi name a session, and observes the one file that it is told to open. */
final class PiRename extends AbstractAttempt<PiHome> {
  private final Program pi;
  private @Nullable Path file;

  PiRename(Change<PiHome> change) {
    super(change);
    this.pi = change.program().locate();
  }

  @Override
  protected Door door() {
    ObjectNode request = RpcSession.naming(change.title());
    return new RpcSession.Launch(change, pi, requireNonNull(file))
        .door(List.of(request), session -> session.send(request, "the name"));
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    Optional<SessionFile> target = new PiStore().fileToOpen(home, change.id(), deadline);
    file = target.map(SessionFile::path).orElse(null);
    target.ifPresent(session -> snapshot.add(session.observe(deadline).build()));
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    Path path = requireNonNull(file);
    StoreFiles.stat(path)
        .map(stat -> SessionFile.read(path, stat, deadline))
        .ifPresent(session -> snapshot.add(session.observe(deadline).build()));
  }
}
