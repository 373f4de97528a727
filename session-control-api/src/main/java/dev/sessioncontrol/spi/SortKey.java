package dev.sessioncontrol.spi;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A row's position in every listing: newest first, then by harness, profile and id. */
public final class SortKey implements Comparable<SortKey> {
  private final Instant updatedAt;
  private final SessionRef ref;

  private SortKey(Instant updatedAt, SessionRef ref) {
    this.updatedAt = requireNonNull(updatedAt, "updatedAt");
    this.ref = requireNonNull(ref, "ref");
  }

  /** Returns a row's position in a listing. */
  public static SortKey of(SessionRow row) {
    return of(row.updatedAt(), row.ref());
  }

  /** Returns the position that a conversation has if it was last active at this time. */
  public static SortKey of(Instant updatedAt, SessionRef ref) {
    return new SortKey(updatedAt, ref);
  }

  public Instant updatedAt() {
    return updatedAt;
  }

  public SessionRef ref() {
    return ref;
  }

  @Override
  public int compareTo(SortKey other) {
    int order = other.updatedAt.compareTo(updatedAt);
    if (order == 0) {
      order = ref.harness().compareTo(other.ref.harness());
    }
    if (order == 0) {
      order = ref.profile().orElse("").compareTo(other.ref.profile().orElse(""));
    }
    return order == 0 ? ref.id().compareTo(other.ref.id()) : order;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SortKey that
        && updatedAt.equals(that.updatedAt)
        && ref.equals(that.ref);
  }

  @Override
  public int hashCode() {
    return Objects.hash(updatedAt, ref);
  }

  @Override
  public String toString() {
    return updatedAt + " " + ref;
  }
}
