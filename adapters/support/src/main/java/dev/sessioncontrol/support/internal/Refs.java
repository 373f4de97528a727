package dev.sessioncontrol.support.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Checks on references that adapters share. */
public final class Refs {
  private static final int UUID_LENGTH = 36;

  private Refs() {}

  /**
   * Returns the reference if it names no profile and its id fits the grammar.
   *
   * @param expected completes "An id is", as in {@code "a UUID"}
   */
  public static SessionRef check(SessionRef ref, Predicate<String> grammar, String expected) {
    checkNoProfile(ref.harness(), ref.profile());
    if (!grammar.test(ref.id())) {
      throw Checks.badArgument(
          "session "
              + Text.quoted(ref.id())
              + " is not an id of "
              + ref.harness()
              + ". An id is "
              + expected
              + ".");
    }
    return ref;
  }

  public static SessionRef checkUuid(SessionRef ref) {
    return check(ref, Refs::isUuid, "a UUID with hyphens");
  }

  /** Takes either case. A listing asks this of every file name, for which a pattern is too slow. */
  public static boolean isUuid(String id) {
    if (id.length() != UUID_LENGTH) {
      return false;
    }
    for (int i = 0; i < UUID_LENGTH; i++) {
      char next = id.charAt(i);
      boolean wantsHyphen = i == 8 || i == 13 || i == 18 || i == 23;
      if (wantsHyphen ? next != '-' : !HexFormat.isHexDigit(next)) {
        return false;
      }
    }
    return true;
  }

  /** Returns the failure for a conversation that went between two looks of one call. */
  public static SessionControlException gone(SessionRef ref) {
    return SessionControlException.of(Reason.NOT_FOUND, ref + " is no longer there.");
  }

  /** Returns the refusal of a call because of one conversation, which it names as its blocker. */
  public static SessionControlException blockedBy(SessionRef ref, Reason reason, String message) {
    return SessionControlException.builder(reason, message).blockers(List.of(ref)).build();
  }

  public static void checkNoProfile(HarnessId harness, Optional<String> profile) {
    if (profile.isPresent()) {
      throw Checks.badArgument(harness + " has no profiles, so profile must be unset.");
    }
  }

  /** Returns all that descend from an id, nearest first. A cycle in the store does no harm. */
  public static Set<String> descendants(
      String id, Function<String, ? extends Collection<String>> children) {
    Set<String> found = new LinkedHashSet<>();
    Deque<String> pending = new ArrayDeque<>(List.of(id));
    while (!pending.isEmpty()) {
      for (String child : children.apply(pending.remove())) {
        if (!child.equals(id) && found.add(child)) {
          pending.add(child);
        }
      }
    }
    return found;
  }
}
