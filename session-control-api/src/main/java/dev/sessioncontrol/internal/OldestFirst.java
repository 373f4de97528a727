package dev.sessioncontrol.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TranscriptPage;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Turns a conversation's pages, which go backwards, into its entries from the oldest on.
 *
 * <p>Only a reading from the end can tell what was rewound or undone. So it goes through all the
 * pages first and keeps their cursors, then fetches each again. The newest page is kept whole,
 * since a running turn changes it.
 */
public final class OldestFirst extends Spliterators.AbstractSpliterator<SessionEntry> {
  /** Some entries, newest first, and the cursor of the older ones. */
  public record Page(List<SessionEntry> entries, @Nullable String older) {}

  /** Fetches the page at a cursor, or the newest. */
  public interface Pages {
    Page at(@Nullable String cursor);
  }

  /** A page to be fetched again, and the hash by which it is known to be the same. */
  private record Bookmark(String cursor, int hash) {}

  private static final int MOST_OPEN_CALLS = 1000;

  private final Pages pages;
  private final Deque<Bookmark> bookmarks = new ArrayDeque<>();
  private final Deque<SessionEntry> newest = new ArrayDeque<>();
  private final Deque<SessionEntry> ready = new ArrayDeque<>();
  private final Map<String, String> toolsByCall = new LinkedHashMap<>();

  private OldestFirst(Pages pages) {
    super(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL);
    this.pages = pages;
    String cursor = fetchInto(newest, null).older();
    Set<String> seen = new HashSet<>();
    while (cursor != null) {
      if (!seen.add(cursor)) {
        throw SessionControlException.of(
            Reason.STORE_UNREADABLE, "The pages of this conversation lead round in a circle.");
      }
      ready.clear();
      Page page = fetchInto(ready, cursor);
      if (page.older() != null) {
        bookmarks.push(new Bookmark(cursor, page.hashCode()));
      }
      cursor = page.older();
    }
  }

  /** Goes through the pages at once, so that a failure comes before any entry does. */
  public static Stream<SessionEntry> of(Pages pages) {
    return StreamSupport.stream(new OldestFirst(pages), false);
  }

  /** Returns the messages of a control that has only transcripts. */
  public static Stream<SessionEntry> ofTranscript(SessionControl control, SessionRef ref) {
    return of(
        cursor -> {
          TranscriptPage page = largestPage(control, ref, cursor);
          return new Page(
              Stream.concat(
                      page.messages().stream().map(SessionEntry::of),
                      page.notices().stream().map(Omissions::standIn))
                  .toList(),
              page.nextCursor().orElse(null));
        });
  }

  private static TranscriptPage largestPage(
      SessionControl control, SessionRef ref, @Nullable String cursor) {
    try {
      return control.transcript(ref, cursor, TranscriptPage.MAX_LIMIT);
    } catch (SessionControlException e) {
      if (e.reason() != Reason.BAD_ARGUMENT) {
        throw e;
      }
      // A page that is too large is refused.
      return control.transcript(ref, cursor, 1);
    }
  }

  @Override
  public boolean tryAdvance(Consumer<? super SessionEntry> action) {
    while (ready.isEmpty() && !bookmarks.isEmpty()) {
      Bookmark next = bookmarks.element();
      if (fetchInto(ready, next.cursor()).hashCode() != next.hash()) {
        ready.clear();
        throw SessionControlException.of(
            Reason.STALE, "The conversation was rewritten while it was being read. Read it again.");
      }
      bookmarks.pop();
    }
    SessionEntry entry = (ready.isEmpty() ? newest : ready).poll();
    if (entry != null) {
      action.accept(withTool(entry));
    }
    return entry != null;
  }

  /** Splitting would hold a growing batch of entries in memory. */
  @Override
  public @Nullable Spliterator<SessionEntry> trySplit() {
    return null;
  }

  private Page fetchInto(Deque<SessionEntry> oldestFirst, @Nullable String cursor) {
    Page page = pages.at(cursor);
    page.entries().forEach(oldestFirst::push);
    return page;
  }

  /** Gives a result the name of its call's tool, which most stores have only with the call. */
  private SessionEntry withTool(SessionEntry entry) {
    String call = entry.callId().orElse(null);
    if (call == null) {
      return entry;
    }
    if (entry.tool().isEmpty()) {
      return entry.toBuilder().tool(toolsByCall.get(call)).build();
    }
    toolsByCall.put(call, entry.tool().get());
    if (toolsByCall.size() > MOST_OPEN_CALLS) {
      toolsByCall.remove(toolsByCall.keySet().iterator().next());
    }
    return entry;
  }
}
