package dev.sessioncontrol.remote;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SearchHit;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.remote.internal.RemoteControl;
import java.time.Duration;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/**
 * Searches hosts side by side, and holds each answer to the catalog's bounds.
 *
 * @param timeout how long a remote host may be silent
 */
record HostSearches(SearchQuery query, Duration timeout, Executor threads) {
  /** Returns an entry for each host, in their order. However it ends, no search goes on. */
  List<HostHits> run(Map<String, SessionControl> hosts, Consumer<HostHits> onAnswer) {
    CompletionService<HostHits> answers = new ExecutorCompletionService<>(threads);
    IdentityHashMap<Future<HostHits>, String> asked = new IdentityHashMap<>();
    Map<String, HostHits> entries = new HashMap<>();
    try {
      hosts.forEach(
          (id, control) -> {
            boolean hasRoom = asked.size() < Catalog.MAX_HOSTS;
            asked.put(answers.submit(() -> hasRoom ? ask(id, control) : notAsked(id)), id);
          });
      while (entries.size() < hosts.size()) {
        Future<HostHits> answer = answers.take();
        HostHits entry = entryOf(requireNonNull(asked.get(answer)), answer);
        entries.put(entry.host(), entry);
        onAnswer.accept(entry);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SessionControlException.of(Reason.CANCELLED, "Interrupted while searching the hosts.");
    } catch (RejectedExecutionException e) {
      throw Checks.closedMeanwhile();
    } finally {
      asked.keySet().forEach(search -> search.cancel(true));
    }
    return hosts.keySet().stream().map(entries::get).toList();
  }

  private static HostHits entryOf(String id, Future<HostHits> answer) throws InterruptedException {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      return failed(
          id,
          e.getCause() instanceof SessionControlException cause
              ? cause.reason()
              : Reason.DOOR_FAILED);
    }
  }

  private HostHits ask(String id, SessionControl control) {
    SearchPage page =
        control instanceof RemoteControl remote
            ? remote.search(query, timeout)
            : control.search(query);
    if (page.hits().size() > query.filters().limit()
        || page.nextCursor().orElse("").length() > CatalogQuery.LONGEST_CURSOR
        || !page.hits().stream().allMatch(HostSearches::isSound)) {
      return failed(id, Reason.DOOR_FAILED);
    }
    return HostHits.of(
        id,
        SearchPage.of(
            page.hits().stream()
                .map(hit -> SearchHit.of(HostPages.bounded(hit.row()), hit.matches()))
                .toList(),
            page.nextCursor().orElse(null),
            HostPages.bounded(page.problems())));
  }

  private static boolean isSound(SearchHit hit) {
    return HostPages.hasSoundIds(hit.row()) && hit.matches().size() <= SearchHit.MAX_MATCHES;
  }

  private static HostHits failed(String id, Reason reason) {
    return HostHits.failed(
        id,
        reason,
        reason == Reason.NO_DOOR
            ? "The host has no search. Update session-control there."
            : HostPages.sentenceFor(reason));
  }

  private static HostHits notAsked(String id) {
    return HostHits.failed(
        id,
        Reason.BAD_ARGUMENT,
        "The host was not asked, since " + Catalog.MAX_HOSTS + " hosts come before it.");
  }
}
