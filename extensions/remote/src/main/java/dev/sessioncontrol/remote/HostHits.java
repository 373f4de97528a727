package dev.sessioncontrol.remote;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SearchPage;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One host's entry in a catalog's search: its hits, or why there are none.
 *
 * @since 0.2.0
 */
public final class HostHits {
  private record Fields(
      String host, SearchPage page, @Nullable Reason failure, @Nullable String message) {}

  private final Fields fields;

  private HostHits(
      String host, SearchPage page, @Nullable Reason failure, @Nullable String message) {
    this.fields =
        new Fields(requireNonNull(host, "host"), requireNonNull(page, "page"), failure, message);
  }

  /** Returns the entry of a host that answered with this page. */
  public static HostHits of(String host, SearchPage page) {
    return new HostHits(host, page, null, null);
  }

  /** Returns the entry of a host that was not searched. */
  public static HostHits failed(String host, Reason reason, String message) {
    return new HostHits(
        host,
        SearchPage.of(List.of(), null, List.of()),
        requireNonNull(reason, "reason"),
        requireNonNull(message, "message"));
  }

  /** Returns the id for {@link Catalog#host}. */
  public String host() {
    return fields.host;
  }

  /**
   * Returns the host's first page, which is empty if it failed. Its cursor is for a search on
   * {@link Catalog#host}.
   */
  public SearchPage page() {
    return fields.page;
  }

  /** Returns why the host gave no page. */
  public Optional<Reason> failure() {
    return Optional.ofNullable(fields.failure);
  }

  /** Returns a fixed text for the failure. Searching on {@link Catalog#host} throws its cause. */
  public Optional<String> failureMessage() {
    return Optional.ofNullable(fields.message);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HostHits that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return host() + ": " + failure().map(Reason::name).orElse(page().hits().size() + " hits");
  }
}
