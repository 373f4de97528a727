package dev.sessioncontrol.orchestrator.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.support.internal.Refs;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Names the bindings of one profile. The orchestrator gives them no id that lasts: a binding's slot
 * is renamed when it ends, and its worker's id comes late and changes with a restart.
 */
final class BindingIds {
  private static final int DIGITS = 16;
  private static final Pattern ID = Pattern.compile("[0-9a-f]{" + DIGITS + "}");

  private final String profile;
  private final Map<String, Integer> seen = new HashMap<>();

  BindingIds(String profile) {
    this.profile = profile;
  }

  static void check(SessionRef ref) {
    Refs.check(
        SessionRef.of(ref.harness(), ref.id()),
        ID.asMatchPredicate(),
        DIGITS + " hexadecimal digits, as listed; a surface is given as surface");
  }

  /** Bindings that started on one surface in the same instant must be given oldest first. */
  SessionRef next(Surface surface, String startedAt) {
    String identity = String.join("\0", profile, surface.key(), startedAt);
    int ordinal = seen.merge(identity, 1, Integer::sum);
    String id = Sha256.of(identity + "\0" + ordinal).substring(0, DIGITS);
    return SessionRef.of(HarnessId.ORCHESTRATOR, id, profile);
  }
}
