package dev.sessioncontrol.testkit;

import static java.util.stream.Collectors.toCollection;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The cases for reading what was said in a conversation. */
record TranscriptCases(Trial trial, SafetyFixture fixture) {
  void assertNewestFirstOnPagesOfAnySize() throws Exception {
    SessionRef neighbour = fixture.create("neighbour");
    SessionRef target = fixture.create("target");
    if (Trial.hasNoDoor(() -> trial.control().transcript(target))) {
      return;
    }
    fixture.addTurn(target, "why \"é\" 日本?\nand this", "because <b>\\");
    fixture.addTurn(neighbour, "not this", "nor this");
    fixture.addTurn(target, "thanks", "welcome");
    List<String> untouched = trial.fingerprints(target);

    List<TranscriptMessage> all = trial.control().transcript(target).messages();
    assertEquals(
        List.of(
            "ASSISTANT welcome",
            "USER thanks",
            "ASSISTANT because <b>\\",
            "USER why \"é\" 日本?\nand this"),
        all.stream().limit(4).map(message -> message.role() + " " + message.text()).toList());
    List<TranscriptMessage> paged = new ArrayList<>();
    String cursor = null;
    do {
      TranscriptPage page = trial.control().transcript(target, cursor, 1);
      paged.addAll(page.messages());
      cursor = page.nextCursor().orElse(null);
    } while (cursor != null && paged.size() <= all.size());
    assertEquals(all, paged, "pages of one message give the same messages");
    try (Stream<SessionEntry> entries = trial.control().entries(target)) {
      List<String> said =
          entries
              .filter(entry -> entry.kind().isMessage())
              .map(TranscriptCases::shown)
              .collect(toCollection(ArrayList::new));
      Collections.reverse(said);
      assertEquals(
          all.stream().map(SessionEntry::of).map(TranscriptCases::shown).toList(),
          said,
          "the transcript is the messages among the entries");
    }
    assertEquals(untouched, trial.fingerprints(target), "after reading");
  }

  private static String shown(SessionEntry entry) {
    return entry.kind() + " " + entry.time() + " " + entry.text();
  }
}
