package dev.sessioncontrol.remote.internal;

import dev.sessioncontrol.BatchListener;
import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.MalformedJson;
import dev.sessioncontrol.json.internal.RequestJson;
import dev.sessioncontrol.json.internal.ValueReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** Plans and mutations, alone or as a batch that the server judges as a whole. */
record Mutations(Client client) {
  private static final Duration TO_PLAN_AN_ITEM = Duration.ofSeconds(1);

  SessionMutationOutcome mutate(SessionVerb verb, SessionMutation mutation) {
    checkHostCan(verb, List.of(mutation));
    return client.change(
        "sessions." + verb.wireName(),
        params(mutation),
        UUID.randomUUID().toString(),
        patience(verb, mutation),
        answer -> outcome(answer, verb, mutation));
  }

  SessionPlan plan(SessionVerb verb, SessionMutation mutation) {
    checkHostCan(verb, List.of(mutation));
    JsonMap params = params(mutation).with("verb", verb.wireName());
    return client.read(
        "sessions.plan", params, patience(verb, mutation), Client.USUAL_ANSWER, ValueReader::plan);
  }

  List<BatchResult<SessionPlan>> planAll(SessionVerb verb, List<SessionMutation> mutations) {
    Items<SessionPlan> items = new Items<>(mutations, (result, done) -> {});
    if (items.areOpen()) {
      try {
        checkHostCan(verb, mutations);
        client
            .read(
                "sessions.plan_all",
                items.request(verb),
                items.patienceForAll(verb),
                Client.LARGEST_ANSWER,
                answer -> items.read(answer, "plan", (plan, mutation) -> ValueReader.plan(plan)))
            .forEach(items::finish);
        items.failTheRest(
            SessionControlException.of(Reason.DOOR_FAILED, "The host left this item out."));
      } catch (SessionControlException e) {
        items.failTheRest(e);
      }
    }
    return items.results();
  }

  /**
   * The server runs one item for each request, so an interrupt stops the batch as it does there.
   */
  List<BatchResult<SessionMutationOutcome>> mutateAll(
      SessionVerb verb, List<SessionMutation> mutations, BatchListener listener) {
    Items<SessionMutationOutcome> items =
        new Items<>(
            mutations,
            (result, done) ->
                Log.calling(
                    "A batch listener", () -> listener.onResult(result, done, mutations.size())));
    String call = UUID.randomUUID().toString();
    JsonMap first = items.request(verb).with("stepwise", true);
    Patience patience = items.patienceForAll(verb);
    try {
      checkHostCan(verb, mutations);
      for (boolean begun = false; items.areOpen(); begun = true) {
        if (Thread.currentThread().isInterrupted()) {
          throw SessionControlException.of(
              Reason.CANCELLED, "The batch was cancelled before this item.");
        }
        client
            .change(
                begun ? "sessions.mutate_next" : "sessions.mutate_all",
                begun ? new JsonMap() : first,
                call,
                patience,
                answer ->
                    items.read(
                        answer, "outcome", (json, mutation) -> outcome(json, verb, mutation)))
            .forEach(items::finish);
      }
    } catch (SessionControlException e) {
      // The server chooses the order, so a step that was lost may have been any open item's.
      client.mention("cancel", JsonMap.of("call", call));
      items.failTheRest(e);
    }
    return items.results();
  }

  private JsonMap params(SessionMutation mutation) {
    return RequestJson.params(mutation, connection -> RemoteConnection.name(connection, client));
  }

  /** One item refuses the whole batch: another might take along what was to have a backup. */
  private void checkHostCan(SessionVerb verb, List<SessionMutation> mutations) {
    if (copies(verb, mutations)) {
      client.requireCopies(Verbs.FIRST.contains(verb) ? "backups" : verb.wireName());
    }
  }

  private static boolean copies(SessionVerb verb, List<SessionMutation> mutations) {
    return mutations.stream()
        .anyMatch(
            mutation ->
                verb == SessionVerb.FORK || verb == SessionVerb.RESTORE || mutation.keepBackup());
  }

  private Patience patience(SessionVerb verb, SessionMutation mutation) {
    return new Patience(patience(mutation), copies(verb, List.of(mutation)));
  }

  Duration patience(SessionMutation mutation) {
    return mutation.timeout().map(Client.READING_BACK::plus).orElse(client.timeout);
  }

  private static SessionMutationOutcome outcome(
      JsonObject json, SessionVerb verb, SessionMutation mutation) {
    SessionMutationOutcome outcome = ValueReader.outcome(json);
    HarnessId changed = mutation.to().orElse(mutation.harness());
    if (outcome.verb() != verb || !outcome.harness().equals(changed)) {
      throw new MalformedJson("it is the outcome of another change");
    }
    return outcome;
  }

  /** A batch's results by the input's index. An item that cannot be sent fails at once, alone. */
  private final class Items<T> {
    private final List<SessionMutation> mutations;
    private final BiConsumer<BatchResult<T>, Integer> onResult;
    private final List<Integer> sent = new ArrayList<>();
    private final List<Object> sentParams = new ArrayList<>();
    private final Map<Integer, BatchResult<T>> results = new TreeMap<>();

    Items(List<SessionMutation> mutations, BiConsumer<BatchResult<T>, Integer> onResult) {
      this.mutations = mutations;
      this.onResult = onResult;
      for (int index = 0; index < mutations.size(); index++) {
        try {
          sentParams.add(params(mutations.get(index)));
          sent.add(index);
        } catch (SessionControlException e) {
          finish(index, BatchResult.failure(mutations.get(index), e));
        }
      }
    }

    JsonMap request(SessionVerb verb) {
      return JsonMap.of("verb", verb.wireName()).with("mutations", sentParams);
    }

    /** Even one step may look at every item, to find one that nothing blocks. */
    Patience patienceForAll(SessionVerb verb) {
      Duration time =
          mutations.stream()
              .map(Mutations.this::patience)
              .max(Comparator.naturalOrder())
              .orElse(client.timeout)
              .plus(TO_PLAN_AN_ITEM.multipliedBy(sent.size()));
      return new Patience(time, copies(verb, mutations));
    }

    boolean areOpen() {
      return results.size() < mutations.size();
    }

    Map<Integer, BatchResult<T>> read(
        JsonObject answer, String key, BiFunction<JsonObject, SessionMutation, T> reader) {
      Map<Integer, BatchResult<T>> read = new LinkedHashMap<>();
      for (JsonObject item : answer.objects("results", each -> each)) {
        int position = item.integer("index");
        if (position < 0 || position >= sent.size() || results.containsKey(sent.get(position))) {
          throw new MalformedJson("it has a result for no open item");
        }
        SessionMutation mutation = mutations.get(sent.get(position));
        read.put(
            sent.get(position),
            item.value("error").isPresent()
                ? BatchResult.failure(mutation, ValueReader.error(item.object("error")))
                : BatchResult.success(mutation, reader.apply(item.object(key), mutation)));
      }
      if (read.isEmpty()) {
        throw new MalformedJson("it has no result");
      }
      return read;
    }

    void finish(int index, BatchResult<T> result) {
      results.put(index, result);
      onResult.accept(result, results.size());
    }

    void failTheRest(SessionControlException error) {
      sent.stream()
          .filter(index -> !results.containsKey(index))
          .toList()
          .forEach(index -> finish(index, BatchResult.failure(mutations.get(index), error)));
    }

    List<BatchResult<T>> results() {
      return List.copyOf(results.values());
    }
  }
}
