package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.Proof;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.http.HttpCall;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Sets or clears the archived flag through a dashboard, and reads it through that dashboard. */
final class ArchiveAttempt implements Attempt {
  /** A conversation, and those of its rows that the dashboard is going to flag. */
  private record Reach(Observation.Role role, Conversation conversation, Set<String> flagged) {}

  private record Release(Optional<String> version) {}

  private final Dashboard dashboard;
  private final Optional<HermesHome> local;
  private final Batch batch;
  private final SessionRef ref;
  private final HttpCall call;
  private List<Reach> reaches = List.of();

  /** A dashboard on this machine counts as serving this machine's home. */
  ArchiveAttempt(
      Dashboard dashboard,
      Optional<HermesHome> home,
      SessionRef ref,
      boolean archived,
      Batch batch) {
    this.local = home.filter(found -> dashboard.endpoint().isLoopback());
    this.batch = batch;
    this.dashboard = dashboard;
    this.ref = ref;
    this.call = dashboard.archiveCall(ref.id(), archived);
  }

  @Override
  public String lockKey() {
    return local.map(HermesHome::location).orElse(dashboard.endpoint() + " " + dashboard.profile());
  }

  @Override
  public List<Path> storePaths() {
    return local.map(HermesHome::database).stream().toList();
  }

  @Override
  public Optional<String> version(Deadline deadline) {
    return batch
        .once(
            Release.class,
            dashboard.endpoint().toString(),
            () -> new Release(dashboard.version(deadline)))
        .version();
  }

  @Override
  public String ran() {
    return dashboard.narrate(call);
  }

  @Override
  public Snapshot before(Deadline deadline) {
    local.ifPresent(home -> DatabaseStore.checkReadable(home, deadline));
    SessionStore store = look(deadline);
    Lineage lineage = new Lineage(store);
    reaches = lineage.target(ref.id()).map(target -> reachesOf(target, store)).orElse(List.of());
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.HARNESS);
    for (Reach reach : reaches) {
      Conversation conversation = reach.conversation();
      snapshot.add(
          observe(lineage, reach, conversation)
              .activity(store.activity(conversation.newest()))
              .build());
      if (reach.role() == Observation.Role.TAKEN_ALONG) {
        snapshot.warning(
            "Hermes carries the archived flag across a compressed session, so "
                + conversation.id()
                + " gets the same one.");
      }
    }
    return snapshot.build();
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    return dashboard.change(call, deadline);
  }

  @Override
  public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    SessionStore store = look(deadline);
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.HARNESS);
    for (Reach reach : reaches) {
      List<Segment> left =
          reach.conversation().ids().stream().flatMap(id -> store.segment(id).stream()).toList();
      if (left.stream().map(Segment::id).anyMatch(reach.flagged()::contains)) {
        snapshot.add(observe(new Lineage(store), reach, new Conversation(left)).build());
      }
    }
    return snapshot.build();
  }

  private SessionStore look(Deadline deadline) {
    return new DashboardStore(dashboard, ref.profile().orElse(null), deadline);
  }

  /**
   * Hermes follows every link whose parent was compressed, a branch's too. So the flag of a branch
   * also lands on the conversation that it came from, and the reverse.
   */
  private static List<Reach> reachesOf(Conversation target, SessionStore store) {
    Lineage lineage = new Lineage(store);
    Set<String> flagged = new LinkedHashSet<>(List.of(target.id()));
    lineage.compressedAncestors(target.newest()).forEach(segment -> flagged.add(segment.id()));
    flagged.addAll(
        Refs.descendants(
            target.id(),
            id ->
                store.segment(id).filter(Segment::wasCompressed).stream()
                    .flatMap(parent -> store.childrenOf(parent).stream())
                    .map(Segment::id)
                    .toList()));
    return flagged.stream()
        .flatMap(id -> lineage.containing(id).stream())
        .distinct()
        .map(
            reached ->
                new Reach(
                    reached.equals(target) ? Observation.Role.TARGET : Observation.Role.TAKEN_ALONG,
                    reached,
                    flagged))
        .toList();
  }

  private static Observation.Builder observe(Lineage lineage, Reach reach, Conversation now) {
    return lineage
        .observe(reach.role(), now)
        .traces(
            now.segments().stream()
                .filter(segment -> reach.flagged().contains(segment.id()))
                .map(Segment::trace)
                .toList());
  }
}
