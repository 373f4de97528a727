package dev.sessioncontrol;

/**
 * Why a call failed. A later release may add reasons, each of one of the three {@linkplain Kind
 * kinds}.
 */
public enum Reason {
  /** No harness has this id. */
  UNKNOWN_HARNESS(Kind.UNSUPPORTED),
  /** The harness offers no way to do this verb. */
  NO_DOOR(Kind.UNSUPPORTED),
  /** The harness is known, but its adapter is not on the class path. */
  NO_ADAPTER(Kind.UNSUPPORTED),
  /** The harness's program was not found. */
  NOT_INSTALLED(Kind.UNSUPPORTED),
  /** The installed version lacks this verb. */
  TOO_OLD(Kind.UNSUPPORTED),
  /** An argument is missing or malformed. */
  BAD_ARGUMENT(Kind.INVALID),
  /** The store was read, and the conversation is not in it. */
  NOT_FOUND(Kind.INVALID),
  /** Something is using the conversation, or one that would go along with it. */
  IN_USE(Kind.FAILED),
  /** Something must be dealt with first, such as a fork that depends on the conversation. */
  BLOCKED(Kind.FAILED),
  /** Things are no longer as the expected plan described them. */
  STALE(Kind.FAILED),
  /** The harness's server could not be reached, or the link broke. */
  UNREACHABLE(Kind.FAILED),
  /** The harness's server refused the credentials. */
  UNAUTHORIZED(Kind.FAILED),
  /** The harness refused, crashed or gave an answer that makes no sense. */
  DOOR_FAILED(Kind.FAILED),
  /** The time ran out. */
  TIMED_OUT(Kind.FAILED),
  /** The calling thread was interrupted, or the {@link SessionControl} was closed meanwhile. */
  CANCELLED(Kind.FAILED),
  /** The store is there and could not be read. */
  STORE_UNREADABLE(Kind.FAILED),
  /** Reading back did not confirm the change, or showed that another conversation was lost. */
  NOT_VERIFIED(Kind.FAILED);

  /** The three families of reasons. */
  public enum Kind {
    /** This cannot be done with this harness, here. */
    UNSUPPORTED,
    /** The request is at fault. */
    INVALID,
    /** The request was sound and did not succeed. */
    FAILED
  }

  private final Kind kind;

  Reason(Kind kind) {
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
