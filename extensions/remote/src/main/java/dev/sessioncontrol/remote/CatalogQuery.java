package dev.sessioncontrol.remote;

import static dev.sessioncontrol.internal.Checks.require;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionQuery;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says what to ask which hosts. By default: the newest 50 active roots of each. The {@link Builder}
 * describes each value.
 */
public final class CatalogQuery {
  static final int LONGEST_CURSOR = 4096;
  private static final int MOST_ROWS = 100;
  private static final int LONGEST_SEARCH = 500;

  private record Fields(SessionQuery perHost, Set<String> hosts, Map<String, String> cursors) {}

  private final Fields fields;

  private CatalogQuery(Builder b) {
    this.fields = new Fields(b.perHost, b.hosts, b.cursors);
  }

  /** Starts a query for the first page of every host. */
  public static Builder builder() {
    return new Builder();
  }

  /** Starts a query with the values of this one. */
  public Builder toBuilder() {
    return builder().perHost(perHost()).hosts(hosts()).cursors(cursors());
  }

  public SessionQuery perHost() {
    return fields.perHost;
  }

  /** Returns the ids of the hosts to ask. Empty means all. */
  public Set<String> hosts() {
    return fields.hosts;
  }

  public Map<String, String> cursors() {
    return fields.cursors;
  }

  SessionQuery forHost(String id) {
    return perHost().toBuilder().cursor(cursor(id).map(HostCursors::own).orElse(null)).build();
  }

  static void requireNoCursor(SessionQuery query) {
    require(query.cursor().isEmpty(), "Each host has its own cursor, so cursor must be unset.");
  }

  Optional<String> cursor(String id) {
    return Optional.ofNullable(cursors().get(id));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CatalogQuery that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "CatalogQuery[" + perHost() + ", hosts " + hosts() + "]";
  }

  /** Builds a query. What passes a bound is {@link Reason#BAD_ARGUMENT} here, before any call. */
  public static final class Builder {
    private SessionQuery perHost = SessionQuery.builder().build();
    private Set<String> hosts = Set.of();
    private Map<String, String> cursors = Map.of();

    private Builder() {}

    /**
     * Sets what each host is asked: for active conversations, with a limit of at most 100, a search
     * of at most 500 characters, and no cursor.
     */
    public Builder perHost(SessionQuery query) {
      require(
          query.limit() <= MOST_ROWS, "limit must be from 1 to " + MOST_ROWS + " for each host.");
      require(
          query.search().orElse("").length() <= LONGEST_SEARCH,
          "search must have at most " + LONGEST_SEARCH + " characters.");
      require(
          query.state() == SessionQuery.State.ACTIVE,
          "The catalog lists active conversations. Ask one host for its archived ones.");
      requireNoCursor(query);
      this.perHost = query;
      return this;
    }

    /** Selects up to 100 hosts. An id that the catalog lacks yields no entry, and no error. */
    public Builder hosts(Collection<String> ids) {
      require(
          ids.size() <= Catalog.MAX_HOSTS, "At most " + Catalog.MAX_HOSTS + " hosts can be named.");
      this.hosts = Set.copyOf(ids.stream().map(String::strip).map(HostIds::check).toList());
      return this;
    }

    /** Sets where up to 100 hosts continue, as from {@link CatalogPage#nextCursors()}. */
    public Builder cursors(Map<String, String> cursors) {
      require(
          cursors.size() <= Catalog.MAX_HOSTS,
          "At most " + Catalog.MAX_HOSTS + " cursors can be given.");
      cursors.forEach(
          (id, cursor) ->
              require(
                  HostCursors.own(cursor).length() <= LONGEST_CURSOR,
                  "The cursor of "
                      + HostIds.check(id)
                      + " is longer than "
                      + LONGEST_CURSOR
                      + " characters."));
      this.cursors = Map.copyOf(cursors);
      return this;
    }

    /** Returns the query. Later changes to this builder do not affect it. */
    public CatalogQuery build() {
      return new CatalogQuery(this);
    }
  }
}
