package dev.sessioncontrol.support.internal.conversation;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The keys that are read of a record, at any depth. All else is skipped, and takes no memory.
 *
 * @param named those that the reader looks at
 * @param whole those under which everything is read, such as a tool's arguments
 */
public record RecordKeys(Set<String> named, Set<String> whole) implements Json.KeyFilter {
  private static final Json.KeyFilter EVERY = key -> true;

  /** Takes names with spaces between them. */
  public static RecordKeys of(String named, String whole) {
    return new RecordKeys(words(named), words(whole));
  }

  /** Returns the keys that a page needs. A transcript does without those that are read whole. */
  Json.KeyFilter forPage(TranscriptCollector page) {
    return page.wants(SessionEntry.Kind.TOOL_CALL) ? this : named::contains;
  }

  @Override
  public boolean keeps(String key) {
    return named.contains(key) || whole.contains(key);
  }

  @Override
  public Json.KeyFilter under(String key) {
    return whole.contains(key) ? EVERY : this;
  }

  private static Set<String> words(String text) {
    return Pattern.compile("\\s+")
        .splitAsStream(text.strip())
        .collect(Collectors.toUnmodifiableSet());
  }
}
