package dev.sessioncontrol.internal;

/**
 * The reset marks that mean more to core than "it moved" or "it did not". Only our own adapters
 * give them, so any other adapter is judged by whether its mark moved, and by nothing else.
 */
public final class ResetMarks {
  /**
   * Says that the store records no end of the conversation by this verb. It is for a harness where
   * a conversation can also end otherwise, and where a request ends whichever one it meets.
   */
  public static final String NOT_ENDED_AS_ASKED = "no end by this verb is on record";

  private static final String UNREAD = "What would show a reset could not be read: ";

  private ResetMarks() {}

  /** Returns a stand-in for a mark that could not be read, which is a sentence that says why. */
  public static String unread(String why) {
    return UNREAD + why;
  }

  public static boolean isUnread(String mark) {
    return mark.startsWith(UNREAD);
  }
}
