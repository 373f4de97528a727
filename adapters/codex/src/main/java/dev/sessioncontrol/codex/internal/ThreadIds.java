package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import java.util.regex.Pattern;

/** The grammar of a thread's id. */
final class ThreadIds {
  static final String UUID_PATTERN = "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

  private static final Pattern WELL_FORMED = Pattern.compile(UUID_PATTERN);

  private ThreadIds() {}

  static boolean isWellFormed(String id) {
    return WELL_FORMED.matcher(id).matches();
  }

  static SessionRef ref(String id) {
    return SessionRef.of(HarnessId.CODEX, id);
  }
}
