package dev.sessioncontrol.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Checks;

/** A transcript's cursor: a version, a hash of the conversation, and the adapter's position. */
final class TranscriptCursor {
  private TranscriptCursor() {}

  static String encode(SessionRef ref, String position) {
    return CursorText.encode((prefix(ref) + position).getBytes(UTF_8));
  }

  static String decode(SessionRef ref, String cursor) {
    String text = CursorText.decode(cursor).map(bytes -> new String(bytes, UTF_8)).orElse("");
    if (!text.startsWith(prefix(ref))) {
      throw Checks.badArgument(
          "cursor is not one that this conversation's transcript returned. Start with no cursor.");
    }
    return text.substring(prefix(ref).length());
  }

  private static String prefix(SessionRef ref) {
    return "1:" + Long.toHexString(CursorText.checksum(ref.toString())) + ":";
  }
}
