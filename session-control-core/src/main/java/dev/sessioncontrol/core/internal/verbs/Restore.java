package dev.sessioncontrol.core.internal.verbs;

import static java.util.stream.Collectors.toSet;

import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Restore: each conversation of the backup is in the store, and lacks nothing. */
final class Restore extends Goal {
  private final List<SessionRow> rows;

  Restore(SessionMutation mutation, List<SessionRow> rows) {
    super(SessionVerb.RESTORE, mutation);
    this.rows = rows;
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
  public boolean changes(Snapshot before) {
    return !missing(before).isEmpty();
  }

  @Override
  public boolean holdsAlready(Observation seen) {
    return seen.lacks().isEmpty();
  }

  @Override
  public Optional<SessionRow> plannedRow(Snapshot before) {
    return Optional.of(rows.get(0));
  }

  @Override
  public List<SessionRow> plannedAlong(Snapshot before) {
    return missing(before).stream().filter(row -> !row.equals(rows.get(0))).toList();
  }

  @Override
  public Optional<Observation> created(Snapshot before, Snapshot after, Receipt receipt) {
    boolean gained =
        after.observations().stream()
            .anyMatch(
                now ->
                    now.role() != Observation.Role.BYSTANDER
                        && before
                            .find(now.ref())
                            .filter(was -> was.lacks().equals(now.lacks()))
                            .isEmpty());
    return after.target().filter(target -> gained);
  }

  @Override
  public Optional<String> flawOfCreated(Observation created, Snapshot after) {
    return missing(after).stream()
        .findFirst()
        .map(
            row ->
                row.ref().id()
                    + copyOf(row, after)
                        .map(copy -> " lacks " + String.join(", ", copy.lacks()))
                        .orElse(" is not back")
                    + ". A repeat adds what is missing");
  }

  @Override
  public String evidence(Observation seen) {
    return traces(seen) + ", with the backup's entries";
  }

  @Override
  public boolean disturbsUse() {
    return false;
  }

  @Override
  public boolean isUndoneByDelete() {
    return true;
  }

  private List<SessionRow> missing(Snapshot snapshot) {
    Set<SessionRef> back =
        copies(snapshot).filter(this::holdsAlready).map(Observation::original).collect(toSet());
    return rows.stream().filter(row -> !back.contains(row.ref())).toList();
  }

  private static Optional<Observation> copyOf(SessionRow row, Snapshot snapshot) {
    return copies(snapshot).filter(seen -> seen.original().equals(row.ref())).findFirst();
  }

  private static Stream<Observation> copies(Snapshot snapshot) {
    return snapshot.observations().stream()
        .filter(seen -> seen.role() != Observation.Role.BYSTANDER);
  }
}
