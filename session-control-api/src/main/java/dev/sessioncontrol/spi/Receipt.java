package dev.sessioncontrol.spi;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a door said. It explains a failure, and never proves a success. */
public final class Receipt {
  /** How far the request got. */
  public enum Status {
    /** The harness certainly received nothing. */
    NOT_SENT,
    /** The harness answered that it was done. */
    OK,
    /** The harness answered that it was not done. */
    REFUSED,
    /** The request may have arrived, and no answer came. */
    LOST
  }

  private final Status status;
  private final Reason reason;
  private final String message;
  private final @Nullable SessionRef created;

  private Receipt(Status status, Reason reason, String message, @Nullable SessionRef created) {
    this.status = status;
    this.reason = requireNonNull(reason, "reason");
    this.message = requireNonNull(message, "message");
    this.created = created;
  }

  /** Returns the receipt of a harness which answered that it was done. */
  public static Receipt ok() {
    return ok(null);
  }

  /** Returns an "ok" that names the conversation which the harness says it created. */
  public static Receipt ok(@Nullable SessionRef created) {
    return new Receipt(
        Status.OK,
        Reason.NOT_VERIFIED,
        "The harness reported success, but reading back does not confirm it.",
        created);
  }

  /** Returns the receipt of a request that certainly did not reach the harness, and why. */
  public static Receipt notSent(Reason reason, String message) {
    return new Receipt(Status.NOT_SENT, reason, message, null);
  }

  /** Returns the receipt of a request that this error kept from being sent. */
  public static Receipt notSent(SessionControlException cause) {
    return notSent(cause.reason(), cause.getMessage());
  }

  /** Returns the receipt of a harness which answered that it was not done, and why. */
  public static Receipt refused(Reason reason, String message) {
    return new Receipt(Status.REFUSED, reason, message, null);
  }

  /** Returns the receipt of a request that may have arrived and got no answer, and why. */
  public static Receipt lost(Reason reason, String message) {
    return new Receipt(Status.LOST, reason, message, null);
  }

  /**
   * Returns the receipt of a request that may have arrived, and whose answer this error cut off.
   */
  public static Receipt lost(SessionControlException cause) {
    return lost(cause.reason(), cause.getMessage());
  }

  /**
   * Returns this receipt of a later step, naming the conversation that an earlier step created.
   *
   * @since 0.2.0
   */
  public Receipt creating(SessionRef ref) {
    return new Receipt(status == Status.NOT_SENT ? Status.REFUSED : status, reason, message, ref);
  }

  public Status status() {
    return status;
  }

  /** Returns the reason to report if the change is not there afterwards. */
  public Reason reason() {
    return reason;
  }

  /** Returns the sentences to report if the change is not there afterwards. */
  public String message() {
    return message;
  }

  public Optional<SessionRef> created() {
    return Optional.ofNullable(created);
  }

  @Override
  public String toString() {
    return status == Status.OK ? "OK" : status + " " + reason + ": " + message;
  }
}
