package dev.sessioncontrol.supervisor;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Something that an agent reported. */
public final class HookEvent {
  private record Fields(long sequence, UUID session, HookType type, Instant at, String payload) {}

  private final Fields fields;

  private HookEvent(Fields fields) {
    this.fields = fields;
  }

  public static HookEvent of(
      long sequence, UUID session, HookType type, Instant at, String payload) {
    return new HookEvent(new Fields(sequence, session, type, at, payload));
  }

  /** Returns the event's number. Each is one more than the last, so a gap shows a loss. */
  public long sequence() {
    return fields.sequence;
  }

  public UUID session() {
    return fields.session;
  }

  public HookType type() {
    return fields.type;
  }

  public Instant at() {
    return fields.at;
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
