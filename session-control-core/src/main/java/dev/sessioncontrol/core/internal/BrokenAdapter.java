package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.SortKey;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stands in for an adapter that could not be loaded or opened, so that the others still work. */
record BrokenAdapter(HarnessId id, Throwable fault) implements HarnessAdapter, Harness {

  @Override
  public Harness open(HarnessContext context) {
    return this;
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return ref;
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    throw failure(Reason.STORE_UNREADABLE);
  }

  @Override
  public SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    throw failure(Reason.STORE_UNREADABLE);
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    throw failure(Reason.DOOR_FAILED);
  }

  @Override
  public Optional<LiveConnection> start(Path cwd, Deadline deadline) {
    throw failure(Reason.DOOR_FAILED);
  }

  @Override
  public void probe(HarnessInfo.Builder info, Deadline deadline) {
    throw failure(Reason.DOOR_FAILED);
  }

  private SessionControlException failure(Reason reason) {
    return Failures.describe(fault, reason);
  }
}
