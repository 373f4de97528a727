package dev.sessioncontrol.testkit;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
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
import dev.sessioncontrol.spi.StoredContent;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** A harness in memory whose listing hands on other contents. */
record OtherContents(
    InMemoryHarness real, BiFunction<SessionRow, StoredContent, StoredContent> swap)
    implements HarnessAdapter, Harness {
  @Override
  public HarnessId id() {
    return real.id();
  }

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
    return real.row(ref);
  }

  @Override
  public SessionPage list(SessionQuery query, SortKey after, Deadline deadline) {
    return real.store().list(query, after, deadline);
  }

  @Override
  public List<SessionProblem> listContents(
      SessionQuery query,
      SortKey after,
      BiConsumer<SessionRow, StoredContent> each,
      Deadline deadline) {
    return real.store()
        .listContents(
            query, after, (row, content) -> each.accept(row, swap.apply(row, content)), deadline);
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    return real.store().prepare(verb, door, mutation, batch, deadline);
  }
}
