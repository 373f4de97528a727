package dev.sessioncontrol.pi.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;

/**
 * What a session is called.
 *
 * @param given the name that it was given, or empty
 * @param shown that name, else the first prompt
 */
record SessionName(String given, String shown) {
  private static final String MARKER = "\"session_info\"";
  private static final int BLOCK = 64 * 1024;
  private static final Set<String> NAME_KEYS = Set.of("type", "name");

  static SessionName read(Path file, Deadline deadline) {
    try (RecordLog log = RecordLog.open(file, PiTranscript.KEYS);
        RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "r")) {
      String name = lastName(log.lines(), bytes, deadline);
      String shown =
          name.isEmpty()
              ? PiTranscript.MEANING.firstTitle(log, Long.MAX_VALUE, deadline).orElse("")
              : name;
      return new SessionName(name, Text.oneLine(shown, SessionRow.MAX_TITLE_LENGTH));
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }

  /** A name is appended once and may lie anywhere, so blocks are searched, and not lines parsed. */
  private static String lastName(JsonLines lines, RandomAccessFile bytes, Deadline deadline)
      throws IOException {
    byte[] block = new byte[(int) Math.min(BLOCK, lines.size())];
    long end = lines.size();
    while (end >= MARKER.length()) {
      deadline.check("looking for the name of a pi session");
      int length = (int) Math.min(block.length, end);
      long start = end - length;
      bytes.seek(start);
      bytes.readFully(block, 0, length);
      int found = lastMarker(new String(block, 0, length, ISO_8859_1));
      if (found < 0) {
        // Blocks overlap, since the marker may straddle two.
        end = start + MARKER.length() - 1;
        continue;
      }
      end = Objects.requireNonNull(lines.lineBefore(start + found + 1)).start();
      JsonNode entry = lines.parse(Objects.requireNonNull(lines.lineAt(end)), NAME_KEYS);
      if (entry.path("type").asText().equals("session_info")) {
        return entry.path("name").asText("").strip();
      }
    }
    return "";
  }

  /** The JVM speeds up the forward search alone, and most blocks have no marker. */
  private static int lastMarker(String block) {
    return block.contains(MARKER) ? block.lastIndexOf(MARKER) : -1;
  }
}
