package dev.sessioncontrol.supervisor;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Something that an agent reported. */
public final class HookEvent {
  private record Fields(long sequence, UUID session, HookType type, Instant time, String payload) {}

  private final Fields fields;

  private HookEvent(Fields fields) {
    this.fields = fields;
  }

  /** Returns an event of a session, with its number and its details as one line of JSON. */
  public static HookEvent of(
      long sequence, UUID session, HookType type, Instant time, String payload) {
    return new HookEvent(
        new Fields(
            sequence,
            requireNonNull(session, "session"),
            requireNonNull(type, "type"),
            requireNonNull(time, "time"),
            requireNonNull(payload, "payload")));
  }

  /** Returns the event's number. Each is one more than the last, so a gap shows a loss. */
  public long sequence() {
    return fields.sequence;
  }

  /** Returns the {@link SupervisedSession#id()} of the agent that reported it. */
  public UUID session() {
    return fields.session;
  }

  public HookType type() {
    return fields.type;
  }

  /** Returns when it was recorded. */
  public Instant time() {
    return fields.time;
  }

  /** Returns the details, as one line of JSON. */
  public String payload() {
    return fields.payload;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HookEvent that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  /** Leaves out the payload, which may hold a prompt. */
  @Override
  public String toString() {
    return sequence() + " " + type().wireName() + " of " + session();
  }
}
