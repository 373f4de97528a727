package dev.sessioncontrol.server.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.MalformedJson;
import dev.sessioncontrol.json.internal.RequestJson;
import dev.sessioncontrol.json.internal.SearchJson;
import dev.sessioncontrol.json.internal.ValueReader;
import dev.sessioncontrol.json.internal.ValueWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** The {@code harness.v1} methods: each reads its params in full, then calls the control. */
public record SessionMethods(
    SessionControl control,
    Connections connections,
    Calls calls,
    Batches batches,
    EntryPages entryPages,
    BackupPages backupPages,
    UsagePages usagePages) {
  private static final Duration SEND_TIMEOUT = Duration.ofSeconds(30);

  /** Every harness is listed at once, and each makes its own copies of a filter. */
  private static final int LONGEST_FILTER = 65_536;

  private static final int MOST_HITS = 5000;

  /** These read every conversation, which is wasted once nobody waits for the answer. */
  private static final Set<String> ENDING_WITH_THEIR_CALLER =
      Set.of("sessions.search", "sessions.usage");

  /** Reads params, and returns the work, which runs only if no unknown key is left. */
  private interface Method extends Function<JsonObject, Supplier<Object>> {}

  public List<MethodEntry> entries(Caller caller) {
    Map<String, Method> methods = new LinkedHashMap<>();
    methods.put("harnesses", params -> this::harnesses);
    methods.put("doors", this::doors);
    methods.put("cancel", this::cancel);
    methods.put("sessions.discover", this::discover);
    methods.put("sessions.search", this::search);
    methods.put("sessions.usage", this::usage);
    methods.put("sessions.find", this::find);
    methods.put("sessions.transcript", this::transcript);
    methods.put("sessions.entries", this::entryPage);
    methods.put("sessions.resume_command", this::resumeCommand);
    for (SessionVerb verb : SessionVerb.values()) {
      methods.put("sessions." + verb.wireName(), params -> mutate(verb, params, caller));
    }
    methods.put("sessions.backup", this::backup);
    methods.put("sessions.backups", this::backups);
    methods.put("sessions.discard", this::discard);
    methods.put("sessions.plan", params -> plan(params, caller));
    methods.put("sessions.plan_all", params -> planAll(params, caller));
    methods.put("sessions.mutate_all", params -> mutateAll(params, caller));
    methods.put("sessions.mutate_next", this::mutateNext);
    methods.put("runtimes.start", this::start);
    methods.put("runtimes.resume", this::resume);
    methods.put("runtimes.send", this::send);
    methods.put("runtimes.close", this::close);
    return methods.entrySet().stream()
        .map(
            each ->
                MethodEntry.builtIn(
                    each.getKey(),
                    params -> run(each.getValue(), params),
                    ENDING_WITH_THEIR_CALLER.contains(each.getKey())))
        .toList();
  }

  private static Object run(Method method, JsonObject params) {
    Supplier<Object> work = method.apply(params);
    params.refuseOtherKeys();
    return work.get();
  }

  private Object harnesses() {
    return new JsonMap()
        .withEach("harnesses", control.harnesses(), ValueWriter::harnessForAnyClient);
  }

  private Supplier<Object> doors(JsonObject params) {
    HarnessId harness = ValueReader.harnessId(params);
    return () -> ValueWriter.verbsForAnyClient(verb -> doors(harness, verb));
  }

  private Object doors(HarnessId harness, SessionVerb verb) {
    JsonMap entry = JsonMap.of("verb", verb.wireName());
    try {
      return entry.withEach("door_details", control.doors(harness, verb), ValueWriter::door);
    } catch (SessionControlException e) {
      if (e.kind() != Reason.Kind.UNSUPPORTED) {
        throw e;
      }
      return entry.with("error", ValueWriter.error(e));
    }
  }

  private Supplier<Object> cancel(JsonObject params) {
    String name = callName(params);
    return () -> Map.of("cancelled", calls.cancel(name));
  }

  private Supplier<Object> discover(JsonObject params) {
    SessionQuery query = query(params);
    return () -> ValueWriter.page(control.list(query));
  }

  private Supplier<Object> search(JsonObject params) {
    SessionQuery filters = query(params);
    SearchQuery query =
        SearchJson.query(
            params, filters.toBuilder().limit(Math.min(filters.limit(), MOST_HITS)).build());
    return cancellable(params, () -> SearchJson.write(control.search(query)));
  }

  private Supplier<Object> usage(JsonObject params) {
    SessionQuery query = query(params);
    UsageReport.By by =
        params.optionalChoice("by", UsageReport.By.class).orElse(UsageReport.By.PROJECT);
    return cancellable(params, () -> usagePages.page(query, by));
  }

  private static SessionQuery query(JsonObject params) {
    for (String key : List.of("search", "profile", "cwd", "under")) {
      if (params.optionalText(key).orElse("").length() > LONGEST_FILTER) {
        throw new MalformedJson(key + " is longer than " + LONGEST_FILTER + " characters");
      }
    }
    return RequestJson.query(params);
  }

  private Supplier<Object> find(JsonObject params) {
    SessionRef ref = ValueReader.ref(params, "session");
    return () -> {
      Optional<JsonMap> row = control.find(ref).map(ValueWriter::row);
      return JsonMap.of("found", row.isPresent()).with("row", row);
    };
  }

  private Supplier<Object> transcript(JsonObject params) {
    SessionRef ref = ValueReader.ref(params, "session");
    String cursor = params.optionalText("cursor").orElse(null);
    int limit = params.optionalInteger("limit").orElse(TranscriptPage.DEFAULT_LIMIT);
    return () -> ValueWriter.transcript(control.transcript(ref, cursor, limit));
  }

  private Supplier<Object> entryPage(JsonObject params) {
    Supplier<EntryPages.Source> source = sourceOfEntries(params);
    String cursor = params.optionalText("cursor").orElse(null);
    int limit = params.optionalInteger("limit").orElse(EntryPages.USUAL_LIMIT);
    return () -> entryPages.page(source.get(), cursor, limit);
  }

  private Supplier<EntryPages.Source> sourceOfEntries(JsonObject params) {
    Optional<String> backup = params.optionalText("backup");
    if (backup.isPresent()) {
      return () -> new EntryPages.InBackup(backupPages.named(backup.get()));
    }
    SessionRef ref = ValueReader.ref(params, "session");
    return () -> new EntryPages.InStore(ref);
  }

  private Supplier<Object> resumeCommand(JsonObject params) {
    SessionRef ref = ValueReader.ref(params, "session");
    return () -> ValueWriter.resumeCommand(control.resumeCommand(ref));
  }

  private Supplier<Object> mutate(SessionVerb verb, JsonObject params, Caller caller) {
    SessionMutation mutation = mutation(params, caller);
    return cancellable(params, () -> ValueWriter.outcome(control.mutate(verb, mutation)));
  }

  private Supplier<Object> backup(JsonObject params) {
    SessionRef ref = ValueReader.ref(params, "session");
    boolean ifChanged = params.optionalFlag("if_changed").orElse(false);
    return cancellable(
        params,
        () -> {
          Optional<SessionBackup> backup =
              ifChanged ? control.backupIfChanged(ref) : Optional.of(control.backup(ref));
          return JsonMap.of("changed", backup.isPresent())
              .with("backup", backup.map(ValueWriter::backup));
        });
  }

  /**
   * With no filter, no backup is left out: neither that of an archived conversation nor a child's.
   */
  private Supplier<Object> backups(JsonObject params) {
    SessionQuery query =
        query(params).toBuilder()
            .state(
                params
                    .optionalChoice("state", SessionQuery.State.class)
                    .orElse(SessionQuery.State.ALL))
            .children(params.optionalFlag("include_child_sessions").orElse(true))
            .build();
    return cancellable(params, () -> backupPages.page(query));
  }

  private Supplier<Object> discard(JsonObject params) {
    String id = params.text("backup");
    return cancellable(
        params,
        () -> {
          control.discard(backupPages.named(id));
          return Map.of("discarded", true);
        });
  }

  private Supplier<Object> plan(JsonObject params, Caller caller) {
    SessionVerb verb = params.choice("verb", SessionVerb.class);
    SessionMutation mutation = mutation(params, caller);
    return () -> ValueWriter.plan(control.plan(verb, mutation));
  }

  private Supplier<Object> planAll(JsonObject params, Caller caller) {
    SessionVerb verb = params.choice("verb", SessionVerb.class);
    List<SessionMutation> mutations = mutations(params, caller);
    return () -> batches.planAll(verb, mutations);
  }

  private Supplier<Object> mutateAll(JsonObject params, Caller caller) {
    SessionVerb verb = params.choice("verb", SessionVerb.class);
    List<SessionMutation> mutations = mutations(params, caller);
    if (params.optionalFlag("stepwise").orElse(false)) {
      String name = callName(params);
      return () -> batches.begin(name, verb, mutations);
    }
    return cancellable(params, () -> batches.mutateAll(verb, mutations));
  }

  private Supplier<Object> mutateNext(JsonObject params) {
    String name = callName(params);
    return () -> batches.next(name);
  }

  private Supplier<Object> start(JsonObject params) {
    HarnessId harness = ValueReader.harnessId(params);
    Path cwd = RequestJson.cwd(params);
    return cancellable(params, () -> opened(connections.start(harness, cwd)));
  }

  private Supplier<Object> resume(JsonObject params) {
    SessionRef ref = ValueReader.ref(params, "runtime_id");
    return () -> opened(connections.connect(ref));
  }

  private JsonMap opened(String name) {
    return JsonMap.of("connection", name)
        .with("handle", ValueWriter.ref(connections.named(name).ref(), "runtime_id"));
  }

  private Supplier<Object> send(JsonObject params) {
    String name = params.text("connection");
    String text = params.text("text");
    Duration timeout =
        Checks.timeout(
            params.optionalLong("timeout_ms").map(Duration::ofMillis).orElse(SEND_TIMEOUT));
    return cancellable(params, () -> Map.of("text", connections.send(name, text, timeout)));
  }

  private Supplier<Object> close(JsonObject params) {
    String name = params.text("connection");
    return () -> Map.of("closed", connections.close(name));
  }

  private Supplier<Object> cancellable(JsonObject params, Supplier<Object> work) {
    Optional<String> name = Calls.name(params);
    return () -> calls.run(name, work);
  }

  private List<SessionMutation> mutations(JsonObject params, Caller caller) {
    return params.objects(
        "mutations",
        item -> {
          SessionMutation mutation = mutation(item, caller);
          item.refuseOtherKeys();
          return mutation;
        });
  }

  private SessionMutation mutation(JsonObject params, Caller caller) {
    SessionMutation mutation = RequestJson.mutation(params, connections::named);
    if (caller == Caller.OVER_HTTP
        && (!mutation.homes().isEmpty() || mutation.baseUrl().isPresent())) {
      throw Checks.badArgument(
          "A caller over HTTP cannot choose homes or base_url. Set them on the server.");
    }
    return mutation;
  }

  private static String callName(JsonObject params) {
    return Calls.name(params).orElseThrow(() -> new MalformedJson("call is missing"));
  }
}
