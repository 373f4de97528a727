package dev.sessioncontrol.remote;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The answer to a {@link CatalogQuery}. Nothing is merged across hosts. */
public final class CatalogPage {
  private record Fields(List<HostPage> hosts, List<String> notAsked) {}

  private final Fields fields;

  private CatalogPage(List<HostPage> hosts, List<String> notAsked) {
    this.fields = new Fields(List.copyOf(hosts), List.copyOf(notAsked));
  }

  /**
   * Returns a page with an entry for each host that was asked, and the ids of those that were not.
   */
  public static CatalogPage of(List<HostPage> hosts, List<String> notAsked) {
    return new CatalogPage(hosts, notAsked);
  }

  /** Returns an entry for each host that was asked: the local one, then the others by id. */
  public List<HostPage> hosts() {
    return fields.hosts;
  }

  /** Returns the ids of the hosts past the first {@value Catalog#MAX_HOSTS}. */
  public List<String> notAsked() {
    return fields.notAsked;
  }

  /** Returns the cursors of the hosts that have more rows. Select just those for the next page. */
  public Map<String, String> nextCursors() {
    Map<String, String> cursors = new LinkedHashMap<>();
    hosts().forEach(host -> host.nextCursor().ifPresent(next -> cursors.put(host.host(), next)));
    return Collections.unmodifiableMap(cursors);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CatalogPage that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "CatalogPage" + hosts();
  }
}
