package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that the user or the agent said. */
public final class TranscriptMessage {
  /** Who said it. */
  public enum Role {
    USER,
    ASSISTANT
  }

  private record Fields(Role role, String text, @Nullable Instant time) {}

  private final Fields fields;

  private TranscriptMessage(Role role, String text, @Nullable Instant time) {
    this.fields = new Fields(requireNonNull(role, "role"), requireNonNull(text, "text"), time);
  }

  /** Returns a message of the user or the agent. The time is {@code null} if it is not known. */
  public static TranscriptMessage of(Role role, String text, @Nullable Instant time) {
    return new TranscriptMessage(role, text, time);
  }

  public Role role() {
    return fields.role;
  }

  /** Returns the text as it is stored, control characters included. */
  public String text() {
    return fields.text;
  }

  /** Returns when it was said, if the harness records that. */
  public Optional<Instant> time() {
    return Optional.ofNullable(fields.time);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TranscriptMessage that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  /** Leaves out the text. */
  @Override
  public String toString() {
    return "TranscriptMessage[" + role() + ", " + text().length() + " characters]";
  }
}
