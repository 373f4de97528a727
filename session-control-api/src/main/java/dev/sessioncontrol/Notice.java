package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * Something that the user may not expect: a code for a program, and words for a person.
 *
 * <p>Codes are an open set. A later release or another's adapter may add some, so show the message
 * of a code that you do not know.
 *
 * @since 0.2.0
 */
public final class Notice {
  /** Nothing shows whether something is using the conversation. */
  public static final String USE_UNKNOWN = "use_unknown";

  /** The conversation was in use, and the change went ahead as {@link WhenBusy#PROCEED} asks. */
  public static final String IN_USE = "in_use";

  /**
   * Another process holds the conversation, and the harness itself refuses the change until that
   * lets go, whatever {@link WhenBusy} says. The message names the process, and what frees it.
   */
  public static final String HELD = "held";

  /** A running turn was stopped. That holds even if the change then failed. */
  public static final String TURN_STOPPED = "turn_stopped";

  /** Some of what was said outlives a delete or a reset. The message says where. */
  public static final String COPY_REMAINS = "copy_remains";

  /** The harness is newer than any that its adapter was tested on. */
  public static final String UNTESTED_VERSION = "untested_version";

  /** The harness is going to remove old conversations by itself. */
  public static final String WILL_EXPIRE = "will_expire";

  /** A part of a conversation could not be read, and was passed over. */
  public static final String UNREADABLE = "unreadable";

  /** An entry's text is too long to hold, and only its start is given. */
  public static final String CUT = "cut";

  /** Something of a conversation does not come back from a backup. The message says what. */
  public static final String NOT_RESTORED = "not_restored";

  /** A restored conversation has another id than it had. */
  public static final String NEW_ID = "new_id";

  /** Something of a conversation is not in its fork. The message says what. */
  public static final String NOT_COPIED = "not_copied";

  /** A delete failed after its backup was written. The message names the backup. */
  public static final String BACKUP_KEPT = "backup_kept";

  /** A notice that has no code of its own. A later release may give it one. */
  public static final String OTHER = "other";

  private record Fields(String code, String message) {}

  private final Fields fields;

  private Notice(String code, String message) {
    this.fields = new Fields(requireNonNull(code, "code"), requireNonNull(message, "message"));
  }

  /** Returns a notice. By custom a code is in lower case, with underscores. */
  public static Notice of(String code, String message) {
    return new Notice(code, message);
  }

  public String code() {
    return fields.code;
  }

  /** Returns whole sentences, which a later release may reword. */
  public String message() {
    return fields.message;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Notice that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return code() + ": " + message();
  }
}
