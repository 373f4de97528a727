package dev.sessioncontrol.core.internal.verbs;

import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Snapshot;
import java.util.Optional;

/**
 * Fork: a new id reads back with the source's messages up to the cut, and the source is unchanged.
 */
final class Fork extends Goal {
  Fork(SessionMutation mutation) {
    super(SessionVerb.FORK, mutation);
  }

  @Override
  public boolean creates() {
    return true;
  }

  @Override
  public boolean needsSession() {
    return true;
  }

  @Override
  public Optional<String> flawOfCreated(Observation created, Snapshot after) {
    boolean sourceChanged =
        after.observations().stream()
            .anyMatch(seen -> !seen.ref().equals(created.ref()) && !seen.lacks().isEmpty());
    if (sourceChanged) {
      return Optional.of("its source has changed meanwhile, so the two cannot be compared");
    }
    return created.lacks().isEmpty()
        ? new Create(mutation()).flawOfCreated(created, after)
        : Optional.of("without " + String.join(", ", created.lacks()));
  }

  @Override
  public String evidence(Observation seen) {
    return traces(seen) + ", with the source's messages; the source is unchanged";
  }

  @Override
  public boolean isUndoneByDelete() {
    return true;
  }
}
