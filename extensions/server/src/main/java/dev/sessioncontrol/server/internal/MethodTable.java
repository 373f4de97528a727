package dev.sessioncontrol.server.internal;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.RequestJson;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Every method of a server, by name and by route. All transports call through here. */
public final class MethodTable {
  private static final int PROTOCOL_VERSION = 1;

  private final Map<String, MethodEntry> byName = new TreeMap<>();
  private final Map<String, MethodEntry> byRoute = new TreeMap<>();
  private final Workers workers;

  public MethodTable(
      List<MethodEntry> builtIn, List<MethodEntry> added, ServerResources resources) {
    this.workers = resources.workers();
    add(
        MethodEntry.builtIn(
            "capabilities",
            params -> capabilities(params, resources),
            /* endsWithItsCaller= */ false));
    builtIn.forEach(this::add);
    added.forEach(this::add);
  }

  MethodEntry named(String name) throws Failure {
    MethodEntry entry = byName.get(name);
    if (entry == null) {
      throw Failure.noSuchMethod("There is no method " + Text.quoted(name) + ".");
    }
    return entry;
  }

  /** Returns the methods whose path fits, those with fixed segments first. */
  List<MethodEntry> at(List<String> segments) {
    return byRoute.values().stream().filter(each -> each.match(segments).isPresent()).toList();
  }

  /** Reads params as a map that may be added to. No params are as good as an empty object. */
  static Map<String, @Nullable Object> params(@Nullable Object given) throws Failure {
    Map<String, @Nullable Object> params = new LinkedHashMap<>();
    if (given instanceof Map<?, ?> members) {
      members.forEach((key, value) -> params.put(String.valueOf(key), value));
    } else if (given != null && !given.equals(List.of())) {
      throw Failure.badParams("params must be an object");
    }
    return params;
  }

  @Nullable Object call(MethodEntry entry, Map<String, @Nullable Object> params, Presence sender)
      throws Failure {
    CallerWatch watch = new CallerWatch(workers, sender);
    try {
      if (entry.endsWithItsCaller()) {
        watch.start();
      }
      return entry.work().apply(params);
    } catch (RuntimeException e) {
      throw Failure.of(e);
    } finally {
      watch.end();
      // An interrupt was meant for the call. Left set, it would close the channel before the reply.
      Thread.interrupted();
    }
  }

  private void add(MethodEntry entry) {
    if (byName.putIfAbsent(entry.name(), entry) != null) {
      throw Checks.badArgument("The method " + entry.name() + " is defined twice.");
    }
    MethodEntry other = byRoute.putIfAbsent(entry.httpVerb() + " " + entry.shape(), entry);
    if (other != null) {
      throw Checks.badArgument(
          other.name() + " and " + entry.name() + " have the same HTTP route.");
    }
  }

  private Object capabilities(JsonObject params, ServerResources resources) {
    params.refuseOtherKeys();
    Map<String, Object> routes = new TreeMap<>();
    byName.forEach((name, each) -> routes.put(name, each.httpVerb() + " " + each.httpPath()));
    JsonMap stated =
        JsonMap.of("request_bytes", RequestJson.MAX_BYTES)
            .with("nesting", JsonValues.MAX_DEPTH)
            .with("connections", resources.maxConnections())
            .with("transfer_ms", resources.transferTimeout().toMillis());
    return JsonMap.of("version", PROTOCOL_VERSION)
        .with("methods", byName.keySet())
        .with("routes", routes)
        .with("limits", stated);
  }
}
