package com.example.notes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NotesTranscriptTest {
  private NotesFixture fixture;
  private SessionRef ref;

  @BeforeEach
  void createSixtyMessages(@TempDir Path folder) throws IOException {
    fixture = new NotesFixture(folder);
    ref = fixture.create("A long talk");
    fixture.write(ref, IntStream.rangeClosed(1, 60).mapToObj(i -> "user: " + i).toList());
  }

  @Test
  void pagesGoBackFromTheNewestMessage() {
    try (SessionControl control = fixture.open()) {
      TranscriptPage first = control.transcript(ref, null, 50);
      TranscriptPage last = control.transcript(ref, first.nextCursor().orElseThrow(), 50);

      assertEquals(countdown(60, 11), texts(first));
      assertEquals(countdown(10, 1), texts(last));
      assertEquals(Optional.empty(), last.nextCursor());
    }
  }

  @Test
  void cursorBeyondAShortenedLogIsStale() throws IOException {
    try (SessionControl control = fixture.open()) {
      String cursor = control.transcript(ref).nextCursor().orElseThrow();
      fixture.write(ref, List.of("user: Afresh"));

      SessionControlException e =
          assertThrows(SessionControlException.class, () -> control.transcript(ref, cursor, 20));
      assertEquals(Reason.STALE, e.reason());
    }
  }

  private static List<String> countdown(int from, int to) {
    return IntStream.iterate(from, i -> i >= to, i -> i - 1).mapToObj(Integer::toString).toList();
  }

  private static List<String> texts(TranscriptPage page) {
    return page.messages().stream().map(TranscriptMessage::text).toList();
  }
}
