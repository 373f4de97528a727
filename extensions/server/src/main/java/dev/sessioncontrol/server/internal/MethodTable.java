package dev.sessioncontrol.server.internal;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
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

  private final Map<String, Endpoint> byName = new TreeMap<>();
  private final Map<String, Endpoint> byRoute = new TreeMap<>();

  public MethodTable(List<Endpoint> builtIn, List<Endpoint> added, Limits limits) {
    add(Endpoint.builtIn("capabilities", params -> capabilities(params, limits)));
    builtIn.forEach(this::add);
    added.forEach(this::add);
  }

  Endpoint named(String name) throws Failure {
    Endpoint endpoint = byName.get(name);
    if (endpoint == null) {
      throw Failure.noSuchMethod("There is no method " + Text.quoted(name) + ".");
    }
    return endpoint;
  }

  /** Returns the methods whose path fits, those with fixed segments first. */
  List<Endpoint> at(List<String> segments) {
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

  static JsonValues.Written call(Endpoint endpoint, Map<String, @Nullable Object> params)
      throws Failure {
    try {
      return new JsonValues.Written(JsonValues.write(endpoint.work().apply(params)));
    } catch (RuntimeException e) {
      throw Failure.of(e);
    } finally {
      // An interrupt was meant for the call. Left set, it would close the channel before the reply.
      Thread.interrupted();
    }
  }

  private void add(Endpoint endpoint) {
    if (byName.putIfAbsent(endpoint.name(), endpoint) != null) {
      throw Checks.badArgument("The method " + endpoint.name() + " is defined twice.");
    }
    Endpoint other = byRoute.putIfAbsent(endpoint.httpVerb() + " " + endpoint.shape(), endpoint);
    if (other != null) {
      throw Checks.badArgument(
          other.name() + " and " + endpoint.name() + " have the same HTTP route.");
    }
  }

  private Object capabilities(JsonObject params, Limits limits) {
    params.refuseOtherKeys();
    Map<String, Object> routes = new TreeMap<>();
    byName.forEach((name, each) -> routes.put(name, each.httpVerb() + " " + each.httpPath()));
    Map<String, Object> stated = new LinkedHashMap<>();
    stated.put("request_bytes", RequestJson.MAX_BYTES);
    stated.put("nesting", JsonValues.MAX_DEPTH);
    stated.put("connections", limits.maxConnections());
    stated.put("transfer_ms", limits.transferTimeout().toMillis());
    return JsonValues.object(
        "version",
        PROTOCOL_VERSION,
        "methods",
        byName.keySet(),
        "routes",
        routes,
        "limits",
        stated);
  }
}
