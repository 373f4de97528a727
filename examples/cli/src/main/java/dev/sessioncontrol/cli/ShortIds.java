package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionRef;
import java.util.Arrays;
import java.util.Collection;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Starts of ids that tell some conversations apart, and that a person can type back. Each is also
 * long enough that a conversation which is not shown is unlikely to share it.
 */
final class ShortIds {
  private static final Pattern RANDOM_UUID = Pattern.compile("\\p{XDigit}{8}-\\p{XDigit}{4}-4.*");
  private static final int RANDOM_START = 8;

  /** Codex's and OpenCode's ids begin with a time, and so many characters give its millisecond. */
  private static final Pattern TIMED = Pattern.compile("(\\p{XDigit}{8}-\\p{XDigit}{4}-7|ses_).*");

  private static final int TIMED_START = 13;
  private static final int OTHER_START = 16;

  private final NavigableSet<String> ids = new TreeSet<>();

  /** Takes no notice of harnesses, since a person need not name one. */
  ShortIds(Collection<SessionRef> among) {
    among.forEach(ref -> ids.add(ref.id()));
  }

  String of(SessionRef ref) {
    String id = ref.id();
    int shared = Math.max(shared(id, ids.lower(id)), shared(id, ids.higher(id)));
    int end = Math.max(shortest(id), shared + 1);
    // To end on a separator, or on half of a character, would look like a mistake.
    while (end < id.length() && !Character.isLetterOrDigit(id.charAt(end - 1))) {
      end++;
    }
    return id.substring(0, Math.min(end, id.length()));
  }

  private static int shortest(String id) {
    if (RANDOM_UUID.matcher(id).matches()) {
      return RANDOM_START;
    }
    return TIMED.matcher(id).matches() ? TIMED_START : OTHER_START;
  }

  private static int shared(String id, @Nullable String other) {
    return other == null ? 0 : Arrays.mismatch(id.toCharArray(), other.toCharArray());
  }
}
