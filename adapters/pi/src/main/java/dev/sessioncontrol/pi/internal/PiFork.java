package dev.sessioncontrol.pi.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has pi copy a session's branch into a new file: all of it, or what comes before a prompt. */
final class PiFork extends AbstractAttempt<PiHome> {
  private final Program pi;
  private final ForkSource source;
  private @Nullable Door door;

  PiFork(Change<PiHome> change, ForkSource source) {
    super(change);
    this.pi = change.program().locate();
    this.source = source;
    source.requireWholeTurns();
  }

  @Override
  protected Door door() {
    return requireNonNull(door);
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    Path file =
        new PiStore()
            .fileToOpen(home, change.id(), deadline)
            .orElseThrow(() -> Refs.gone(source.row().ref()))
            .path();
    ObjectNode copying = copying(file, deadline);
    Optional<ObjectNode> naming = change.mutation().title().map(RpcSession::naming);
    door =
        new RpcSession.Launch(change, pi, file)
            .door(
                Stream.concat(Stream.of(copying), naming.stream()).toList(),
                session -> fork(session, copying, naming));
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    receipt
        .created()
        .flatMap(fork -> new PiStore().fileOf(home, fork.id(), deadline))
        .ifPresent(fork -> snapshot.add(fork.observe(deadline).build()));
  }

  private ObjectNode copying(Path file, Deadline deadline) {
    if (source.messagesLeftOut() == 0) {
      return Json.object().put("type", "clone");
    }
    String prompt =
        PiTranscript.idOfPromptFromEnd(file, source.promptsLeftOut(), deadline)
            .orElseThrow(
                () ->
                    Checks.badArgument(
                        file
                            + " is in pi's first format, which has no ids to cut at. Fork it whole,"
                            + " or open it in pi once."));
    return Json.object().put("type", "fork").put("entryId", prompt);
  }

  private Receipt fork(RpcSession session, ObjectNode copying, Optional<ObjectNode> naming) {
    Receipt copied = session.send(copying, "the fork");
    if (copied.status() != Receipt.Status.OK) {
      return copied;
    }
    String id;
    try {
      id = session.id();
    } catch (SessionControlException e) {
      return Receipt.lost(e);
    }
    // A name would go to whichever session pi is in.
    if (id.equals(change.id()) || !SessionFile.isId(id)) {
      return Receipt.lost(Reason.DOOR_FAILED, "pi did not move to a new session.");
    }
    return naming
        .map(request -> session.send(request, "the name"))
        .orElse(copied)
        .creating(SessionRef.of(HarnessId.PI, id));
  }
}
