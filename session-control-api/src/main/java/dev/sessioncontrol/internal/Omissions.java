package dev.sessioncontrol.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionEntry;
import java.util.Optional;

/** Says in a conversation that something is missing from it, in the same words everywhere. */
public final class Omissions {
  /** How many characters are kept of a text that is too long to hold. */
  public static final int KEPT = 16 * 1024;

  private Omissions() {}

  /** Returns the entry that stands in for something. Its description follows "Passed over". */
  public static SessionEntry passedOver(String what) {
    return standIn(Notice.of(Notice.UNREADABLE, "Passed over " + what + "."));
  }

  /** Returns the entry that holds nothing but a notice. */
  public static SessionEntry standIn(Notice notice) {
    return SessionEntry.builder(SessionEntry.Kind.CONTEXT, notice.message()).notice(notice).build();
  }

  /** Returns the words that stand in a text where some of it was left out. */
  public static String gap(long characters) {
    return "[… " + characters + " more characters]";
  }

  /** Returns an entry with a text that has a {@link #gap}, and with how to get the whole. */
  public static SessionEntry cut(SessionEntry entry, String shortened, String advice) {
    String message = "One " + entry.kind().wireName() + " entry is too long, and was cut. ";
    return entry.toBuilder()
        .text(shortened)
        .notice(Notice.of(Notice.CUT, message + advice))
        .build();
  }

  /** Returns the entry's notice, if it has one with this code. */
  public static Optional<Notice> notice(SessionEntry entry, String code) {
    return entry.notice().filter(notice -> notice.code().equals(code));
  }
}
