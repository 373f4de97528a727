package com.example.notes;

import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** Reads one page of a log, which has a message a line. A position is a line's number. */
final class NotesLog {
  private NotesLog() {}

  static void read(Path log, TranscriptCollector page, Deadline deadline) {
    Optional<Integer> start = page.position().map(NotesLog::lineNumber);
    Deque<Line> newestFirst = new ArrayDeque<>();
    int number = 0;
    try (BufferedReader reader = Files.newBufferedReader(log)) {
      String text;
      while (number < start.orElse(Integer.MAX_VALUE) && (text = reader.readLine()) != null) {
        deadline.check("reading " + log);
        number++;
        String[] fields = text.split(": ", 2);
        if (fields.length == 2 && !fields[1].isBlank()) {
          newestFirst.addFirst(new Line(number, fields[0], fields[1]));
        }
        // The message after a full page is offered too: it marks the next page.
        if (newestFirst.size() > TranscriptPage.MAX_LIMIT + 1) {
          newestFirst.removeLast();
        }
      }
    } catch (IOException e) {
      throw NotesStore.unreadable(log, e);
    }
    if (number < start.orElse(0)) {
      throw TranscriptCollector.stalePosition();
    }
    for (Line line : newestFirst) {
      if (!page.offer(line.toMessage(), Integer.toString(line.number()))) {
        return;
      }
    }
  }

  private static int lineNumber(String position) {
    if (!position.matches("[1-9][0-9]{0,8}")) {
      throw TranscriptCollector.stalePosition();
    }
    return Integer.parseInt(position);
  }

  private record Line(int number, String speaker, String text) {
    TranscriptMessage toMessage() {
      return TranscriptMessage.of(
          speaker.equals("user") ? TranscriptMessage.Role.USER : TranscriptMessage.Role.ASSISTANT,
          text,
          null);
    }
  }
}
