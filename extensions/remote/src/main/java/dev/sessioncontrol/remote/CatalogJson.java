package dev.sessioncontrol.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.json.SessionJson;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.ValueWriter;
import java.util.Map;
import java.util.Optional;

/** Writes a catalog's answer as one line of JSON, with rows as {@link SessionJson} writes them. */
public final class CatalogJson {
  private CatalogJson() {}

  /** Writes {@code {"hosts":[…]}}, and {@code not_asked} if any host was left out. */
  public static String write(CatalogPage page) {
    return JsonValues.write(
        JsonValues.object(
            "hosts",
            page.hosts().stream().map(CatalogJson::members).toList(),
            "not_asked",
            page.notAsked().isEmpty() ? null : page.notAsked()));
  }

  private static Map<String, Object> members(HostPage host) {
    Map<String, Object> members =
        JsonValues.object(
            "host",
            host.host(),
            "kind",
            host.host().equals(Catalog.LOCAL) ? "local" : "remote",
            "connected",
            !host.failure().equals(Optional.of(Reason.UNREACHABLE)));
    JsonObject page =
        JsonObject.of(JsonValues.parse(SessionJson.write(host.page()).getBytes(UTF_8)), "page");
    page.keys().forEach(key -> members.put(key, page.value(key).orElseThrow()));
    host.failure()
        .map(reason -> SessionControlException.of(reason, host.failureMessage().orElseThrow()))
        .ifPresent(error -> members.put("error", ValueWriter.details(error)));
    return members;
  }
}
