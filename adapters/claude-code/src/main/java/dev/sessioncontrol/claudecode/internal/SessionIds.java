package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import java.util.HexFormat;

/** The grammar of an id. Its case is kept, since it is a file's name. */
final class SessionIds {
  private static final int LENGTH = 36;

  private SessionIds() {}

  /** A listing asks this of every file name, for which a pattern is too slow. */
  static boolean isWellFormed(String id) {
    if (id.length() != LENGTH) {
      return false;
    }
    for (int i = 0; i < LENGTH; i++) {
      char next = id.charAt(i);
      boolean wantsHyphen = i == 8 || i == 13 || i == 18 || i == 23;
      if (wantsHyphen ? next != '-' : !HexFormat.isHexDigit(next)) {
        return false;
      }
    }
    return true;
  }

  static SessionRef ref(String id) {
    return SessionRef.of(HarnessId.CLAUDE_CODE, id);
  }
}
