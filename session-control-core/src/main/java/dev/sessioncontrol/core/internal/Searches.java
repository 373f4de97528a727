package dev.sessioncontrol.core.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.BatchListener;
import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the searches of one control, and keeps their cache in step with the stores. */
final class Searches {
  private static final int SMALLEST_FIRST_STEP = 64;

  private final Sweeps sweeps;
  private final @Nullable SearchCache cache;

  /**
   * How many conversations the last search looked at. The next is likely to need as many, and one
   * listing is cheaper than several.
   */
  private volatile int lastReach;

  Searches(Sweeps sweeps, @Nullable Path cacheFolder) {
    this.sweeps = sweeps;
    this.cache = cacheFolder == null ? null : new SearchCache(cacheFolder);
  }

  SearchPage search(SearchQuery query) {
    SearchRun run =
        new SearchRun(sweeps, query, cache, Math.max(SMALLEST_FIRST_STEP, 2 * lastReach));
    SearchPage page = run.run();
    List<SessionRef> seen = run.seen();
    lastReach = seen.size();
    if (cache != null && page.nextCursor().isEmpty()) {
      for (Harnesses.Opened opened : sweeps.harnesses().askedBy(query.filters())) {
        HarnessId harness = opened.id();
        cache.tidy(
            harness,
            seen.stream().filter(ref -> ref.harness().equals(harness)).toList(),
            () -> everything(harness));
      }
    }
    return page;
  }

  /** Drops from the cache what a change has removed, or may have in part. */
  void forget(
      SessionVerb verb, SessionMutation mutation, Optional<SessionMutationOutcome> outcome) {
    if (cache == null
        || !(verb == SessionVerb.DELETE || verb == SessionVerb.RESET || verb == SessionVerb.NEW)) {
      return;
    }
    if (outcome.isPresent()) {
      cache.drop(outcome.get().ref());
      outcome.get().affected().forEach(cache::drop);
    }
    Failures.logging("dropping from the search cache", () -> mutation.ref().ifPresent(cache::drop));
  }

  /**
   * Returns a listener that does so after each item, since a batch may be killed before its end.
   */
  BatchListener forgetting(SessionVerb verb, BatchListener listener) {
    requireNonNull(listener, "listener");
    return new BatchListener() {
      @Override
      public void onResult(BatchResult<SessionMutationOutcome> result, int done, int total) {
        forget(verb, result.mutation(), result.value());
        listener.onResult(result, done, total);
      }

      @Override
      public boolean stepwise() {
        return listener.stepwise();
      }
    };
  }

  private Optional<List<SessionRef>> everything(HarnessId harness) {
    Problems problems = new Problems();
    List<SessionRef> refs =
        sweeps.everything(List.of(harness), problems).stream()
            .map(listed -> listed.row().ref())
            .toList();
    return problems.toList().stream().anyMatch(problem -> problem.failure().isPresent())
        ? Optional.empty()
        : Optional.of(refs);
  }
}
