package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One look at the conversations of a profile. A subclass reads the rows, from the database or
 * through a dashboard, and this makes conversations of them by the rules of Hermes's own listing.
 */
abstract class HermesStore {
  /** Where a race left several continuations, Hermes follows the greatest by this order. */
  private static final Comparator<Segment> PREFERENCE =
      Comparator.comparing(Segment::wasCompressed)
          .thenComparing(segment -> segment.endedAt() == null)
          .thenComparing(Segment::lastActive)
          .thenComparing(Segment::startedAt)
          .thenComparing(Segment::id);

  private final @Nullable String profile;

  HermesStore(@Nullable String profile) {
    this.profile = profile;
  }

  SessionRef ref(String id) {
    return SessionRef.of(HarnessId.HERMES, id, profile);
  }

  /** Returns the row with exactly this id. */
  abstract Optional<Segment> segment(String id);

  abstract List<Segment> childrenOf(Segment parent);

  abstract Optional<String> firstPrompt(Segment segment);

  abstract Activity activity(Segment segment);

  /** Returns the conversation to change. One that has gone on under another id is refused. */
  Optional<Conversation> target(String id) {
    Optional<Conversation> found = containing(id);
    if (found.isPresent() && !found.get().id().equals(id)) {
      throw SessionControlException.of(
          Reason.STALE,
          "Hermes compressed "
              + id
              + ", and the conversation goes on as "
              + Text.quoted(found.get().id())
              + ". Use that id.");
    }
    return found;
  }

  /** Returns the conversation of a row that was found a moment ago. */
  Conversation require(SessionRef ref) {
    return containing(ref.id()).orElseThrow(() -> Refs.gone(ref));
  }

  Optional<Conversation> containing(String id) {
    return segment(id).map(this::containing);
  }

  Conversation containing(Segment segment) {
    Deque<Segment> chain = new ArrayDeque<>(List.of(segment));
    Set<String> seen = new HashSet<>();
    follow(segment, this::predecessor, seen).forEach(chain::addFirst);
    chain.addAll(follow(segment, this::continuation, seen));
    return new Conversation(List.copyOf(chain));
  }

  /** Returns the rows above this one for as long as each was ended by compression. */
  List<Segment> compressedAncestors(Segment segment) {
    return follow(segment, child -> parent(child).filter(Segment::wasCompressed), new HashSet<>());
  }

  /**
   * Returns the rows that Hermes walks down when it resumes one, whether it was compressed or not.
   */
  List<Segment> unmarkedDescendants(Segment segment) {
    return follow(
        segment,
        parent ->
            childrenOf(parent).stream()
                .filter(Segment::isUnmarked)
                .max(Comparator.comparing(Segment::startedAt).thenComparing(Segment::id)),
        new HashSet<>());
  }

  SessionRow row(Conversation conversation) {
    Segment first = conversation.first();
    Segment newest = conversation.newest();
    return SessionRow.builder(ref(newest.id()), newest.lastActive())
        .title(newest.title().isEmpty() ? firstPrompt(newest).orElse(null) : newest.title())
        .cwd(conversation.cwd().orElse(null))
        .gitBranch(conversation.gitBranch().orElse(null))
        .createdAt(first.startedAt())
        // Hermes filters its listing by the flag of a chain's first row.
        .archived(first.archived())
        .pinned(
            newest.pinned() == null
                ? null
                : conversation.segments().stream()
                    .anyMatch(segment -> Boolean.TRUE.equals(segment.pinned())))
        .model(newest.model())
        .parent(
            parent(first)
                .filter(parent -> !first.branchesOff(parent))
                .map(parent -> ref(containing(parent).id()))
                .orElse(null))
        .build();
  }

  Observation.Builder observe(Observation.Role role, Conversation conversation) {
    return AbstractAttempt.observation(role, row(conversation))
        .traces(conversation.segments().stream().map(Segment::trace).toList())
        .incarnation(conversation.newest().incarnation())
        .storedTitle(conversation.newest().title());
  }

  private Optional<Segment> parent(Segment child) {
    return Optional.ofNullable(child.parentId()).flatMap(this::segment);
  }

  private Optional<Segment> predecessor(Segment child) {
    return parent(child)
        .filter(child::couldContinue)
        .filter(parent -> continuation(parent).map(Segment::id).equals(Optional.of(child.id())));
  }

  private Optional<Segment> continuation(Segment parent) {
    return parent.wasCompressed()
        ? childrenOf(parent).stream().filter(child -> child.couldContinue(parent)).max(PREFERENCE)
        : Optional.empty();
  }

  /** Takes a step again and again. The rows already seen end a cycle in the store. */
  private static List<Segment> follow(
      Segment start, Function<Segment, Optional<Segment>> step, Set<String> seen) {
    List<Segment> path = new ArrayList<>();
    seen.add(start.id());
    for (Optional<Segment> next = step.apply(start);
        next.isPresent() && seen.add(next.get().id());
        next = step.apply(next.get())) {
      path.add(next.get());
    }
    return path;
  }
}
