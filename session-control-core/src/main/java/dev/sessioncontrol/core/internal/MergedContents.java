package dev.sessioncontrol.core.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.SortKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The conversations of several harnesses, newest first, which are listed as they are needed. Not
 * thread-safe.
 */
final class MergedContents {
  static final int LARGEST_STEP = 2048;

  private record Step(List<Listed> listed, List<SessionProblem> problems) {}

  /** What is left of one harness's conversations. */
  private static final class Rest {
    private final Harnesses.Opened opened;
    private final Deque<Listed> listed = new ArrayDeque<>();
    private @Nullable SortKey lastKey;
    private boolean hasMore = true;

    Rest(Harnesses.Opened opened, @Nullable SortKey lastKey) {
      this.opened = opened;
      this.lastKey = lastKey;
    }

    boolean needsListing() {
      return hasMore && listed.isEmpty();
    }

    SortKey nextKey() {
      return SortKey.of(listed.getFirst().row());
    }
  }

  private final Sweeps sweeps;
  private final SessionQuery query;
  private final Problems problems;
  private final Map<HarnessId, Rest> rests = new TreeMap<>();
  private int step;

  /**
   * Lists nothing yet.
   *
   * @param after the key after which each harness starts
   * @param firstStep how many rows each harness is asked for at first. The steps then grow
   */
  MergedContents(
      Sweeps sweeps,
      SessionQuery query,
      Map<HarnessId, SortKey> after,
      int firstStep,
      Problems problems) {
    this.sweeps = sweeps;
    this.query = query;
    this.problems = problems;
    this.step = Math.min(firstStep, LARGEST_STEP);
    sweeps
        .harnesses()
        .askedBy(query)
        .forEach(opened -> rests.put(opened.id(), new Rest(opened, after.get(opened.id()))));
  }

  /**
   * Returns the next conversation; or {@code null} after the last, and when more must be
   * {@linkplain #listMore listed} first.
   */
  @Nullable Listed next() {
    Rest newest = null;
    for (Rest rest : rests.values()) {
      if (rest.needsListing()) {
        return null;
      }
      if (!rest.listed.isEmpty()
          && (newest == null || rest.nextKey().compareTo(newest.nextKey()) < 0)) {
        newest = rest;
      }
    }
    return newest == null ? null : newest.listed.removeFirst();
  }

  /**
   * Lists the harnesses that have run out, and returns whether there was any. One that fails has no
   * more.
   */
  boolean listMore() {
    List<Harnesses.Opened> asked =
        rests.values().stream().filter(Rest::needsListing).map(rest -> rest.opened).toList();
    if (asked.isEmpty()) {
      return false;
    }
    SessionQuery some = query.toBuilder().limit(step).cursor(null).build();
    Deadline deadline = sweeps.deadline();
    List<Step> steps =
        sweeps
            .fanOut()
            .ask(
                asked,
                deadline,
                opened -> list(restOf(opened), some, deadline),
                (harness, error) ->
                    new Step(
                        List.of(),
                        List.of(
                            SessionProblem.failed(harness, error.reason(), error.getMessage()))));
    for (int i = 0; i < steps.size(); i++) {
      Rest rest = restOf(asked.get(i));
      rest.listed.addAll(steps.get(i).listed());
      rest.hasMore = rest.listed.size() >= step;
      if (rest.hasMore) {
        rest.lastKey = SortKey.of(rest.listed.getLast().row());
      }
      steps.get(i).problems().forEach(problems::add);
    }
    step = Math.min(LARGEST_STEP, step * 8);
    return true;
  }

  private static Step list(Rest rest, SessionQuery query, Deadline deadline) {
    Harness harness = rest.opened.harness();
    List<Listed> listed = new ArrayList<>();
    return new Step(
        listed,
        harness.listContents(
            query,
            rest.lastKey,
            (row, content) -> listed.add(new Listed(harness, row, content)),
            deadline));
  }

  private Rest restOf(Harnesses.Opened opened) {
    return requireNonNull(rests.get(opened.id()));
  }
}
