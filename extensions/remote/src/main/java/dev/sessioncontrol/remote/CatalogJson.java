package dev.sessioncontrol.remote;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.json.SessionJson;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.SearchJson;
import dev.sessioncontrol.json.internal.ValueWriter;
import java.util.List;
import java.util.Optional;

/** Writes a catalog's answer as one line of JSON, with rows as {@link SessionJson} writes them. */
public final class CatalogJson {
  private CatalogJson() {}

  /** Writes {@code {"hosts":[…]}}, and {@code not_asked} if any host was left out. */
  public static String write(CatalogPage page) {
    return JsonValues.write(
        new JsonMap()
            .withEach("hosts", page.hosts(), CatalogJson::rows)
            .with("not_asked", page.notAsked().isEmpty() ? null : page.notAsked()));
  }

  /**
   * Writes {@code {"hosts":[…]}} for a search, with {@code hits} in the place of {@code sessions}.
   *
   * @since 0.2.0
   */
  public static String writeHits(List<HostHits> hosts) {
    return JsonValues.write(new JsonMap().withEach("hosts", hosts, CatalogJson::hits));
  }

  private static JsonMap rows(HostPage host) {
    return entry(host.host(), ValueWriter.page(host.page()), host.failure(), host.failureMessage());
  }

  private static JsonMap hits(HostHits host) {
    return entry(host.host(), SearchJson.write(host.page()), host.failure(), host.failureMessage());
  }

  private static JsonMap entry(
      String host, JsonMap page, Optional<Reason> failure, Optional<String> message) {
    Optional<SessionControlException> error =
        failure.map(reason -> SessionControlException.of(reason, message.orElseThrow()));
    return JsonMap.of("host", host)
        .with("kind", host.equals(Catalog.LOCAL) ? "local" : "remote")
        .with("connected", !failure.equals(Optional.of(Reason.UNREACHABLE)))
        .withAll(page)
        .with("error", error.map(ValueWriter::error));
  }
}
