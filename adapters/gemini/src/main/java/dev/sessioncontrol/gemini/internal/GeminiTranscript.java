package dev.sessioncontrol.gemini.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonTranscript;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Pages through a conversation. A position holds the size that the file had for the first page, so
 * that what is appended meanwhile neither repeats nor hides a message.
 */
final class GeminiTranscript {
  private static final JsonTranscript MESSAGES = new JsonTranscript(Messages.KEYS, Messages::said);
  private static final Pattern POSITION = Pattern.compile("(\\w+):(\\d{1,18}):(\\d{1,18})");

  private GeminiTranscript() {}

  static void read(Path file, TranscriptCollector page, Deadline deadline) {
    String name = Integer.toHexString(StoreFiles.name(file).hashCode());
    try (JsonLines lines = JsonLines.open(file)) {
      long now = lines.size();
      Matcher position = POSITION.matcher(page.position().orElse(name + ":" + now + ":" + now));
      if (!position.matches() || !position.group(1).equals(name)) {
        throw TranscriptCollector.stalePosition();
      }
      long size = JsonTranscript.offset(lines, position.group(2));
      long end = Long.parseLong(position.group(3));
      // An older file is written anew on every change.
      if (end > size || (ChatFile.isLegacy(file) && size != now)) {
        throw TranscriptCollector.stalePosition();
      }
      StandingMessages.walk(
          new Records(file, lines),
          size,
          (place, preview) ->
              place.end() > end
                  || MESSAGES.offer(
                      lines, place, preview, name + ":" + size + ":" + place.end(), page),
          deadline);
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }
}
