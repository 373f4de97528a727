package dev.sessioncontrol.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SearchHit;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Holds a search to its definition: it finds what a plain pass over every conversation's entries
 * finds. Use it on a store that the real harness has filled, since a shortcut of an adapter's is
 * wrong only for some records.
 *
 * @since 0.2.0
 */
public final class PlainSearch {
  private static final SessionQuery EVERYTHING =
      SessionQuery.builder()
          .state(SessionQuery.State.ALL)
          .children(true)
          .limit(Integer.MAX_VALUE)
          .build();
  private static final int LONGEST_PIECE = 24;

  /** One title or entry, and the same as a search compares it. */
  private record Passage(SessionRef ref, boolean ofTool, String text, String compared) {}

  private final SessionQuery filters;
  private final List<Passage> passages = new ArrayList<>();

  private PlainSearch(SessionQuery filters) {
    this.filters = filters;
  }

  /** Reads all of a harness's conversations into memory, archived ones and children too. */
  public static PlainSearch of(SessionControl control, HarnessId harness) {
    PlainSearch plain = new PlainSearch(EVERYTHING.toBuilder().harnesses(harness).build());
    for (SessionRow row : control.list(plain.filters).sessions()) {
      row.title().ifPresent(title -> plain.add(row, /* ofTool= */ false, title));
      boolean unused =
          Trial.hasNoDoor(
              () -> {
                try (Stream<SessionEntry> entries = control.entries(row.ref())) {
                  entries
                      .filter(
                          entry ->
                              entry.kind().isMessage()
                                  || entry.kind() == SessionEntry.Kind.TOOL_CALL
                                  || entry.kind() == SessionEntry.Kind.TOOL_RESULT)
                      .filter(entry -> !entry.text().isBlank())
                      .forEach(entry -> plain.add(row, !entry.kind().isMessage(), entry.text()));
                }
              });
    }
    return plain;
  }

  /**
   * Searches for a phrase, with and without tools, and fails unless the hits and their snippets are
   * right.
   */
  public void assertFinds(SessionControl control, String phrase) {
    String compared = compared(phrase);
    for (boolean tools : List.of(false, true)) {
      List<SessionRef> expected =
          passages.stream()
              .filter(
                  passage -> (tools || !passage.ofTool()) && passage.compared().contains(compared))
              .map(Passage::ref)
              .distinct()
              .toList();
      SearchPage page =
          control.search(SearchQuery.builder(phrase).filters(filters).tools(tools).build());
      String what =
          "the search for '"
              + phrase
              + (tools ? "' with tools" : "'")
              + ", with the problems "
              + page.problems();
      assertEquals(expected, page.hits().stream().map(hit -> hit.row().ref()).toList(), what);
      for (SearchHit hit : page.hits()) {
        assertFalse(hit.matches().isEmpty(), what);
        hit.matches()
            .forEach(
                match ->
                    assertEquals(
                        unspaced(compared),
                        unspaced(compared(match.snippet().substring(match.start(), match.end()))),
                        what));
      }
    }
  }

  /**
   * Does the same for pieces of the stored text: some whole, some in capitals, some with a change.
   * The seed chooses them.
   */
  public void assertFindsPieces(SessionControl control, long seed, int count) {
    assertFalse(passages.isEmpty(), "whether there is nothing to search");
    Random random = new Random(seed);
    for (int left = count; left > 0; left--) {
      int[] text = passages.get(random.nextInt(passages.size())).text().codePoints().toArray();
      int start = random.nextInt(4) == 0 ? 0 : random.nextInt(text.length);
      String piece =
          new String(text, start, Math.min(text.length - start, 1 + random.nextInt(LONGEST_PIECE)));
      String phrase =
          switch (random.nextInt(6)) {
            case 0, 1 -> piece.toUpperCase(Locale.ROOT);
            case 2 -> piece + "e";
            default -> piece;
          };
      if (!phrase.isBlank()) {
        assertFinds(control, phrase);
      }
    }
  }

  private void add(SessionRow row, boolean ofTool, String text) {
    passages.add(new Passage(row.ref(), ofTool, text, compared(text)));
  }

  /** It shares no code with the search, so that one fault cannot be in both. */
  private static String compared(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC)
        .codePoints()
        .map(Character::toUpperCase)
        .map(Character::toLowerCase)
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }

  private static String unspaced(String text) {
    return text.replaceAll("[ \\p{Cc}\\u2028\\u2029]+", "");
  }
}
