package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.support.internal.Refs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** The UUIDs that a file holds anywhere in it, from one pass. */
final class MentionedIds {
  private static final int UUID_LENGTH = 36;
  private static final int FIRST_HYPHEN = 8;
  private static final int CHUNK = 64 * 1024;

  private final Set<String> ids = new HashSet<>();

  MentionedIds(Path file) {
    try (InputStream in = StoreFiles.open(file)) {
      String text = "";
      for (byte[] chunk = in.readNBytes(CHUNK); chunk.length > 0; chunk = in.readNBytes(CHUNK)) {
        // The end of the last chunk is kept, for an id that lies across two.
        text =
            text.substring(Math.max(0, text.length() - UUID_LENGTH))
                + new String(chunk, StandardCharsets.ISO_8859_1);
        collect(text);
      }
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }

  boolean contains(String id) {
    return ids.contains(id);
  }

  private void collect(String text) {
    for (int hyphen = text.indexOf('-', FIRST_HYPHEN);
        hyphen >= 0;
        hyphen = text.indexOf('-', hyphen + 1)) {
      int start = hyphen - FIRST_HYPHEN;
      String candidate = text.substring(start, Math.min(text.length(), start + UUID_LENGTH));
      if (Refs.isUuid(candidate)) {
        ids.add(candidate);
      }
    }
  }
}
