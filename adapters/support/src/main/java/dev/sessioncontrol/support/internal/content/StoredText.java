package dev.sessioncontrol.support.internal.content;

import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Scan;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How the text of a harness's entries relates to the bytes of its store, which is what a {@link
 * Sieve} rests on. The rule is that words which an entry has on one line are on one line of a file,
 * or in one value of a database, as JSON or as plain UTF-8. A reader may add or drop spaces and
 * punctuation between words. Seams are the exception.
 *
 * @param seams text at which the reader may join the halves of a word. Whatever holds one is always
 *     read
 */
public record StoredText(List<String> seams) {
  /** That of a harness with no exception. */
  public static final StoredText PLAIN = new StoredText(List.of());

  /** A tool's arguments are written as JSON again, in which 1e-05 becomes 0.00001. */
  private static final Pattern OF_A_NUMBER = Pattern.compile("\\d*e?\\d*");

  public Sieve sieve(SearchQuery query, Scan scan) {
    return scan.kept(
        Sieve.class, List.of(this, query), () -> new Sieve(wordsOf(query), seams, scan));
  }

  /**
   * Returns the words of one stretch of a phrase, longest first. JSON's punctuation ends a stretch,
   * as a store may break its lines there.
   */
  private List<String> wordsOf(SearchQuery query) {

    List<String> best = List.of();
    for (String stretch : Text.fold(query.text()).split("[\n\r,:{}\\[\\]\"]", -1)) {
      List<String> words =
          words(stretch)
              .filter(word -> !(query.tools() && OF_A_NUMBER.matcher(word).matches()))
              .distinct()
              .sorted(Comparator.comparingLong(Text::utf8Length).reversed())
              .toList();
      if (lengthOfFirst(words) > lengthOfFirst(best)) {
        best = words;
      }
    }
    return best;
  }

  private static Stream<String> words(String stretch) {
    StringBuilder spaced = new StringBuilder();
    stretch
        .codePoints()
        .forEach(
            character -> spaced.appendCodePoint(Spellings.isOfAWord(character) ? character : ' '));
    return Stream.of(spaced.toString().split(" ")).filter(word -> !word.isEmpty());
  }

  private static long lengthOfFirst(List<String> words) {
    return words.isEmpty() ? 0 : Text.utf8Length(words.get(0));
  }
}
