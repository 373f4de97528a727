package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Every failure of the library: why it happened, and what state things are in. Decide by {@link
 * #reason()} and {@link #effect()}, since a later release may reword a message.
 */
public final class SessionControlException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Reason reason;
  private final Effect effect;
  private final @Nullable String ran;
  // Neither is serializable. The message tells of them too.
  private final transient @Nullable List<SessionRef> blockers;
  private final transient @Nullable List<Notice> notices;

  private SessionControlException(Builder builder) {
    super(builder.message, builder.cause);
    this.reason = builder.reason;
    this.effect = builder.effect;
    this.ran = builder.ran;
    this.blockers = builder.blockers;
    this.notices = builder.notices;
  }

  /** Returns a failure that changed nothing. */
  public static SessionControlException of(Reason reason, String message) {
    return builder(reason, message).build();
  }

  /** Starts a failure with its reason, and a message for a person. */
  public static Builder builder(Reason reason, String message) {
    return new Builder(reason, message);
  }

  public Reason reason() {
    return reason;
  }

  /** Returns the broad kind of the {@link #reason()}: unsupported, invalid or failed. */
  public Reason.Kind kind() {
    return reason.kind();
  }

  /**
   * Returns what the call left behind. Unless that is {@code NONE}, read again before repeating it.
   */
  public Effect effect() {
    return effect;
  }

  /** Returns what was sent to the harness, if anything was. */
  public Optional<String> ran() {
    return Optional.ofNullable(ran);
  }

  /** Returns the conversations that stand in the way, as far as they are known. */
  public List<SessionRef> blockers() {
    return blockers == null ? List.of() : blockers;
  }

  /**
   * Returns what else the user should know, such as that a turn was stopped before the change
   * failed. The message has their words too.
   *
   * @since 0.2.0
   */
  public List<Notice> notices() {
    return notices == null ? List.of() : notices;
  }

  /** Returns the cause and the next step, in words for a person. */
  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  /** Builds a failure, whose effect is {@link Effect#NONE} unless set. */
  public static final class Builder {
    private final Reason reason;
    private final String message;
    private Effect effect = Effect.NONE;
    private @Nullable String ran;
    private List<SessionRef> blockers = List.of();
    private List<Notice> notices = List.of();
    private @Nullable Throwable cause;

    private Builder(Reason reason, String message) {
      this.reason = requireNonNull(reason, "reason");
      this.message = requireNonNull(message, "message");
    }

    /** Sets what the failed call left behind. The default is {@link Effect#NONE}. */
    public Builder effect(Effect effect) {
      this.effect = requireNonNull(effect, "effect");
      return this;
    }

    /** Sets the command or request that was sent to the harness, if any was. */
    public Builder ran(@Nullable String ran) {
      this.ran = ran;
      return this;
    }

    /** Sets the conversations that stand in the way. The default is none. */
    public Builder blockers(Collection<SessionRef> blockers) {
      this.blockers = List.copyOf(blockers);
      return this;
    }

    /**
     * Sets the notices. They are not added to the message.
     *
     * @since 0.2.0
     */
    public Builder notices(Collection<Notice> notices) {
      this.notices = List.copyOf(notices);
      return this;
    }

    /** Sets the exception that led to this one. */
    public Builder cause(@Nullable Throwable cause) {
      this.cause = cause;
      return this;
    }

    /** Returns the exception, and does not throw it. */
    public SessionControlException build() {
      return new SessionControlException(this);
    }
  }
}
