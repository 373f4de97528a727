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
  /** A conversation, and those of its rows that the dashboard is going to flag. */
  private record Reach(Observation.Role role, Conversation conversation, Set<String> flagged) {}

  private record Release(Optional<String> version) {}

  private final Dashboard dashboard;
  private List<Reach> reaches = List.of();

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
    return change
        .batch()
        .once(
            Release.class,
            dashboard.endpoint().toString(),
            () -> new Release(dashboard.version(deadline)))
        .version();
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    HermesStore store = look(deadline);
    reaches = store.target(change.id()).map(target -> reachesOf(target, store)).orElse(List.of());
    for (Reach reach : reaches) {
      Conversation conversation = reach.conversation();
      snapshot.add(
          observe(store, reach, conversation)
              .activity(store.activity(conversation.newest()))
              .build());
      if (reach.role() == Observation.Role.TAKEN_ALONG) {
        snapshot.warning(
            "Hermes carries the archived flag across a compressed session, so "
                + conversation.id()
                + " gets the same one.");
      }
    }
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    HermesStore store = look(deadline);
    for (Reach reach : reaches) {
      List<Segment> left =
          reach.conversation().ids().stream().flatMap(id -> store.segment(id).stream()).toList();
      if (left.stream().map(Segment::id).anyMatch(reach.flagged()::contains)) {
        snapshot.add(observe(store, reach, new Conversation(left)).build());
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
  private static List<Reach> reachesOf(Conversation target, HermesStore store) {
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
    return flagged.stream()
        .flatMap(id -> store.containing(id).stream())
        .distinct()
        .map(
            reached ->
                new Reach(
                    reached.equals(target) ? Observation.Role.TARGET : Observation.Role.TAKEN_ALONG,
                    reached,
                    flagged))
        .toList();
  }

  private static Observation.Builder observe(HermesStore store, Reach reach, Conversation now) {
    return store
        .observe(reach.role(), now)
        .traces(
            now.segments().stream()
                .filter(segment -> reach.flagged().contains(segment.id()))
                .map(Segment::trace)
                .toList());
  }
}
