package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.support.internal.Refs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The ids that a file holds anywhere in it, from one pass. */
final class MentionedIds {
  private static final int UUID_LENGTH = 36;
  private static final int FIRST_HYPHEN = 8;
  private static final int LONGEST_MENTION = 256;
  private static final int CHUNK = 64 * 1024;

  private final Set<String> ids = new HashSet<>();

  /** Finds the UUIDs. */
  MentionedIds(Path file) {
    scan(file, this::collectUuids);
  }

  /** Finds each word that stands between a label and a space. */
  MentionedIds(Path file, String label) {
    Pattern mention = Pattern.compile(Pattern.quote(label) + "(?=([!-~]+) )");
    scan(file, text -> mention.matcher(text).results().forEach(word -> ids.add(word.group(1))));
  }

  /** Returns whether an id after this label is of a form that one pass is sure to find. */
  static boolean canFind(String label, String id) {
    return id.matches("[!-~]+") && label.length() + id.length() < LONGEST_MENTION;
  }

  private static void scan(Path file, Consumer<String> collect) {
    try (InputStream in = StoreFiles.open(file)) {
      String text = "";
      for (byte[] chunk = in.readNBytes(CHUNK); chunk.length > 0; chunk = in.readNBytes(CHUNK)) {
        // The end of the last chunk is kept, for an id that lies across two.
        text =
            text.substring(Math.max(0, text.length() - LONGEST_MENTION))
                + new String(chunk, StandardCharsets.ISO_8859_1);
        collect.accept(text);
      }
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }

  boolean contains(String id) {
    return ids.contains(id);
  }

  private void collectUuids(String text) {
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
