package dev.sessioncontrol.spi;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** One thing that a store holds of a conversation, such as a row or a file, and where it lies. */
public final class Trace {
  /** The two sides of the archive. */
  public enum Place {
    ACTIVE,
    ARCHIVED;

    /** Returns {@link #ARCHIVED} for true, and {@link #ACTIVE} for false. */
    public static Place of(boolean archived) {
      return archived ? ARCHIVED : ACTIVE;
    }
  }

  private record Fields(String part, Place place, String state) {}

  private final Fields fields;

  private Trace(String part, Place place, String state) {
    this.fields =
        new Fields(
            requireNonNull(part, "part"),
            requireNonNull(place, "place"),
            requireNonNull(state, "state"));
  }

  /**
   * Returns a trace. Its two texts make up a proof's evidence.
   *
   * @param part names the thing, the same wherever it lies, as in {@code "rollout"}
   * @param state says where it lies, as in {@code "in archived_sessions"}
   */
  public static Trace of(String part, Place place, String state) {
    return new Trace(part, place, state);
  }

  /** Returns the trace of a record that carries an archived flag. */
  public static Trace flag(String part, boolean archived) {
    return of(part, Place.of(archived), archived ? "archived" : "active");
  }

  public String part() {
    return fields.part;
  }

  public Place place() {
    return fields.place;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Trace that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return fields.part + " " + fields.state;
  }
}
