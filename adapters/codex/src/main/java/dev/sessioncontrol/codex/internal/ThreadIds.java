package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;

/** The grammar of a thread's id. */
final class ThreadIds {
  static final String UUID_PATTERN = "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";

  private ThreadIds() {}

  static SessionRef ref(String id) {
    return SessionRef.of(HarnessId.CODEX, id);
  }
}
