package dev.sessioncontrol.remote.internal;

import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.json.internal.EntryJson;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.MalformedJson;
import dev.sessioncontrol.json.internal.ValueWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** A conversation's entries, fetched from a server a page at a time. It holds nothing open. */
final class RemoteEntries extends Spliterators.AbstractSpliterator<SessionEntry> {
  private static final int PAGE = 2000;

  private record Page(List<SessionEntry> entries, @Nullable String nextCursor) {
    static Page read(JsonObject answer) {
      Page page =
          new Page(
              answer.objects("entries", EntryJson::read),
              answer.optionalText("next_cursor").orElse(null));
      if (page.entries.isEmpty() && page.nextCursor != null) {
        throw new MalformedJson("a page that is not the last has no entries");
      }
      return page;
    }
  }

  private final Client client;
  private final JsonMap source;
  private final Patience patience;
  private final Deque<SessionEntry> ready = new ArrayDeque<>();
  private @Nullable String cursor;

  private RemoteEntries(Client client, JsonMap source, Patience patience) {
    super(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL);
    this.client = client;
    this.source = source;
    this.patience = patience;
    fetch();
  }

  /** Fetches the first page at once, so that a failure comes before any entry does. */
  static Stream<SessionEntry> stream(Client client, SessionRef ref) {
    JsonMap source = ValueWriter.ref(ref, "session");
    return StreamSupport.stream(
        new RemoteEntries(client, source, Patience.of(client.timeout)), false);
  }

  /** Does the same for a backup, all of which the host verifies before it gives the first page. */
  static Stream<SessionEntry> stream(Client client, SessionBackup backup) {
    JsonMap source = JsonMap.of("backup", backup.id());
    return StreamSupport.stream(
        new RemoteEntries(client, source, Patience.forCopying(client.timeout)), false);
  }

  @Override
  public boolean tryAdvance(Consumer<? super SessionEntry> action) {
    if (ready.isEmpty() && cursor != null) {
      fetch();
    }
    SessionEntry entry = ready.poll();
    if (entry != null) {
      action.accept(entry);
    }
    return entry != null;
  }

  /** Splitting would hold a growing batch of entries in memory. */
  @Override
  public @Nullable Spliterator<SessionEntry> trySplit() {
    return null;
  }

  private void fetch() {
    JsonMap params = new JsonMap().withAll(source).with("cursor", cursor).with("limit", PAGE);
    Page page =
        client.read("sessions.entries", params, patience, Client.LARGEST_ANSWER, Page::read);
    ready.addAll(page.entries());
    cursor = page.nextCursor();
  }
}
