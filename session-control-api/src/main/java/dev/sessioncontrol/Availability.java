package dev.sessioncontrol;

import dev.sessioncontrol.internal.Text;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether a verb can be offered to the user, and if not, why. */
public final class Availability {
  private final @Nullable String reason;

  private Availability(@Nullable String reason) {
    this.reason = reason;
  }

  /** Returns the answer for a verb that can be offered. */
  public static Availability available() {
    return new Availability(null);
  }

  /** Returns a refusal, whose reason is put on one line. */
  public static Availability unavailable(String reason) {
    return new Availability(Text.oneLine(reason, Integer.MAX_VALUE));
  }

  /** Returns whether the verb can be offered. If not, {@link #reason()} says why. */
  public boolean isAvailable() {
    return reason == null;
  }

  /** Returns one line for the tooltip of a greyed-out menu item. */
  public Optional<String> reason() {
    return Optional.ofNullable(reason);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Availability that && Objects.equals(reason, that.reason);
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(reason);
  }

  @Override
  public String toString() {
    return reason().orElse("available");
  }
}
