package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.http.Http;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Sets or clears the archived flag through a dashboard, and reads it through that dashboard. */
final class ArchiveAttempt extends AbstractAttempt<HermesAddress> {

  private final Dashboard dashboard;

  /** The rows that the dashboard is going to flag. */
  private Set<String> flagged = Set.of();

  private List<Conversation> reached = List.of();

  ArchiveAttempt(Change<HermesAddress> change, Http http) {
    super(change);
    this.dashboard = home.dashboard(http, home.profile());
  }

  @Override
  protected Door door() {
    return dashboard.archiveDoor(change.id(), verb == SessionVerb.ARCHIVE);
  }

  @Override
  public Optional<String> version(Deadline deadline) {
    return dashboard.version(change.batch(), deadline);
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    HermesStore store = look(deadline);
    flagged = store.target(change.id()).map(target -> rowsReached(target, store)).orElse(Set.of());
    reached = flagged.stream().flatMap(id -> store.containing(id).stream()).distinct().toList();
    for (Conversation was : reached) {
      snapshot.add(observe(store, was, was).activity(store.activity(was.newest())).build());
      if (roleOf(was) == Observation.Role.TAKEN_ALONG) {
        snapshot.warning(
            "Hermes carries the archived flag across a compressed session, so "
                + was.id()
                + " gets the same one.");
      }
    }
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    HermesStore store = look(deadline);
    for (Conversation was : reached) {
      List<Segment> left = was.ids().stream().flatMap(id -> store.segment(id).stream()).toList();
      if (left.stream().map(Segment::id).anyMatch(flagged::contains)) {
        snapshot.add(observe(store, was, new Conversation(left)).build());
      }
    }
  }

  private HermesStore look(Deadline deadline) {
    return new DashboardStore(dashboard, change.mutation().profile().orElse(null), deadline);
  }

  /**
   * Hermes follows every link whose parent was compressed, a branch's too. So the flag of a branch
   * also lands on the conversation that it came from, and the reverse.
   */
  private static Set<String> rowsReached(Conversation target, HermesStore store) {
    Set<String> flagged = new LinkedHashSet<>(List.of(target.id()));
    store.compressedAncestors(target.newest()).forEach(segment -> flagged.add(segment.id()));
    flagged.addAll(
        Refs.descendants(
            target.id(),
            id ->
                store.segment(id).filter(Segment::wasCompressed).stream()
                    .flatMap(parent -> store.childrenOf(parent).stream())
                    .map(Segment::id)
                    .toList()));
    return flagged;
  }

  private Observation.Role roleOf(Conversation was) {
    return was.id().equals(change.id()) ? Observation.Role.TARGET : Observation.Role.TAKEN_ALONG;
  }

  private Observation.Builder observe(HermesStore store, Conversation was, Conversation now) {
    return store
        .observe(roleOf(was), now)
        .traces(
            now.segments().stream()
                .filter(segment -> flagged.contains(segment.id()))
                .map(Segment::trace)
                .toList());
  }
}
