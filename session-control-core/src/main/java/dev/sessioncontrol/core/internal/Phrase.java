package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.SearchMatch;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Text;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a search looks for, and the making of its matches. Immutable. */
final class Phrase {
  /** How many characters a snippet has on each side of the phrase. */
  private static final int AROUND = 60;

  private static final Pattern BREAKS = Pattern.compile("[\\p{Cc}\\u2028\\u2029]+");

  private final SearchQuery query;
  private final String folded;
  private final int[] grams;

  Phrase(SearchQuery query) {
    this.query = query;
    this.folded = Text.fold(query.text());
    this.grams = Signature.gramsOf(folded);
  }

  SearchQuery query() {
    return query;
  }

  /** Returns the kinds of entry that are searched. */
  Set<SessionEntry.Kind> kinds() {
    Set<SessionEntry.Kind> kinds = EnumSet.of(SessionEntry.Kind.USER, SessionEntry.Kind.ASSISTANT);
    if (query.tools()) {
      Collections.addAll(kinds, SessionEntry.Kind.TOOL_CALL, SessionEntry.Kind.TOOL_RESULT);
    }
    return kinds;
  }

  boolean mayBeIn(Signature signature) {
    return signature.hasAll(grams);
  }

  Optional<SearchMatch> inTitleOf(SessionRow row) {
    return row.title().flatMap(title -> in(title, SearchMatch.Kind.TITLE, null));
  }

  /** Returns the first match in an entry of a kind that is searched. */
  Optional<SearchMatch> in(SessionEntry entry) {
    return in(
        entry.text(), SearchMatch.Kind.valueOf(entry.kind().name()), entry.time().orElse(null));
  }

  private Optional<SearchMatch> in(String stored, SearchMatch.Kind kind, @Nullable Instant time) {
    String text = Text.compose(stored);
    int start = Text.foldCase(text).indexOf(folded);
    if (start < 0) {
      return Optional.empty();
    }
    int end = start + folded.length();
    int from = Math.min(start, atCharacter(text, start - AROUND));
    int to = atCharacter(text, end + AROUND);
    String before = (from > 0 ? "…" : "") + onOneLine(text.substring(from, start)).stripLeading();
    String upToEnd = before + onOneLine(text.substring(start, end));
    String after =
        onOneLine(text.substring(end, to)).stripTrailing() + (to < text.length() ? "…" : "");
    return Optional.of(
        SearchMatch.of(kind, upToEnd + after, before.length(), upToEnd.length(), time));
  }

  /** Returns the nearest index that is in the text, and not between the halves of a character. */
  private static int atCharacter(String text, int index) {
    if (index <= 0 || index >= text.length()) {
      return index <= 0 ? 0 : text.length();
    }
    return Character.isLowSurrogate(text.charAt(index)) ? index + 1 : index;
  }

  private static String onOneLine(String text) {
    return BREAKS.matcher(text).replaceAll(" ");
  }
}
