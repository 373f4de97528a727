package dev.sessioncontrol.remote;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.json.SessionJson;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.ValueWriter;
import java.util.Optional;

/** Writes a catalog's answer as one line of JSON, with rows as {@link SessionJson} writes them. */
public final class CatalogJson {
  private CatalogJson() {}

  /** Writes {@code {"hosts":[…]}}, and {@code not_asked} if any host was left out. */
  public static String write(CatalogPage page) {
    return JsonValues.write(
        new JsonMap()
            .withEach("hosts", page.hosts(), CatalogJson::host)
            .with("not_asked", page.notAsked().isEmpty() ? null : page.notAsked()));
  }

  private static JsonMap host(HostPage host) {
    Optional<SessionControlException> error =
        host.failure()
            .map(reason -> SessionControlException.of(reason, host.failureMessage().orElseThrow()));
    return JsonMap.of("host", host.host())
        .with("kind", host.host().equals(Catalog.LOCAL) ? "local" : "remote")
        .with("connected", !host.failure().equals(Optional.of(Reason.UNREACHABLE)))
        .withAll(ValueWriter.page(host.page()))
        .with("error", error.map(ValueWriter::error));
  }
}
