package dev.sessioncontrol.remote;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionRow;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One host's entry in a catalog: its rows, or why there are none. */
public final class HostPage {
  private record Fields(
      String host, SessionPage page, @Nullable Reason failure, @Nullable String message) {}

  private final Fields fields;

  private HostPage(
      String host, SessionPage page, @Nullable Reason failure, @Nullable String message) {
    this.fields =
        new Fields(requireNonNull(host, "host"), requireNonNull(page, "page"), failure, message);
  }

  /** Returns the entry of a host that answered with this page. */
  public static HostPage of(String host, SessionPage page) {
    return new HostPage(host, page, null, null);
  }

  /** Returns the entry of a host that gave no page, and so has no rows. */
  public static HostPage failed(String host, Reason reason, String message) {
    return new HostPage(
        host,
        SessionPage.builder().build(),
        requireNonNull(reason, "reason"),
        requireNonNull(message, "message"));
  }

  /** Returns the id for {@link Catalog#host}. */
  public String host() {
    return fields.host;
  }

  /** Returns the rows of the host, newest first. There are none if it failed. */
  public List<SessionRow> sessions() {
    return fields.page.sessions();
  }

  /**
   * Returns where the catalog goes on with this host. A host that failed after its first page keeps
   * a cursor for one more try, which only the catalog can read.
   */
  public Optional<String> nextCursor() {
    return fields.page.nextCursor();
  }

  /** Returns what the host, which did answer, could not read of its own harnesses. */
  public List<SessionProblem> problems() {
    return fields.page.problems();
  }

  /** Returns why the host gave no page. */
  public Optional<Reason> failure() {
    return Optional.ofNullable(fields.failure);
  }

  /** Returns a fixed text for the failure. Listing on {@link Catalog#host} throws its cause. */
  public Optional<String> failureMessage() {
    return Optional.ofNullable(fields.message);
  }

  /** Returns this failure, with a place to try again. */
  HostPage retryingAt(String cursor) {
    return new HostPage(
        host(), SessionPage.builder().nextCursor(cursor).build(), fields.failure, fields.message);
  }

  SessionPage page() {
    return fields.page;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HostPage that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return host() + ": " + failure().map(Reason::name).orElse(sessions().size() + " sessions");
  }
}
