package dev.sessioncontrol.server.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Omissions;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.json.internal.EntryJson;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.spi.TranscriptCollector;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hands out a conversation's entries a page at a time.
 *
 * <p>A reading stays open between pages, so that the whole takes linear time. A cursor does not
 * depend on that: it holds how many entries were given and a hash of them, so a new reading can
 * find the same place, or tell that it is gone.
 */
public final class EntryPages {
  static final int USUAL_LIMIT = 200;

  private static final int MOST_ENTRIES = 5000;
  private static final int PAGE_CHARACTERS = 1024 * 1024;
  private static final int MOST_OPEN = 16;
  private static final Pattern CURSOR = Pattern.compile("1\\.(\\d{1,18})\\.\\p{XDigit}{1,16}");

  /** Where entries are read from. Equal sources have the same entries. */
  interface Source {
    Stream<SessionEntry> open(SessionControl control);
  }

  record InStore(SessionRef ref) implements Source {
    @Override
    public Stream<SessionEntry> open(SessionControl control) {
      return control.entries(ref);
    }
  }

  record InBackup(SessionBackup backup) implements Source {
    @Override
    public Stream<SessionEntry> open(SessionControl control) {
      return control.backupEntries(backup);
    }
  }

  private record Place(Source source, String cursor) {}

  private final SessionControl control;
  private final Shelf<Place, Reading> waiting;

  public EntryPages(SessionControl control, Workers workers) {
    this.control = control;
    this.waiting = new Shelf<>(workers, MOST_OPEN, reading -> reading.stream.close());
  }

  JsonMap page(Source source, @Nullable String cursor, int limit) {
    Checks.limit(limit, MOST_ENTRIES);
    long given = cursor == null ? 0 : givenBefore(cursor);
    Reading reading =
        Optional.ofNullable(cursor)
            .flatMap(text -> waiting.take(new Place(source, text)))
            .orElseGet(() -> new Reading(source.open(control)));
    boolean goesOn = false;
    try {
      reading.skipTo(given);
      if (cursor != null && !cursor.equals(reading.cursor())) {
        throw TranscriptCollector.stalePosition();
      }
      JsonMap page = new JsonMap().withEach("entries", reading.page(limit), EntryJson::write);
      goesOn = reading.peek() != null;
      return page.with("next_cursor", goesOn ? reading.cursor() : null);
    } finally {
      if (goesOn) {
        waiting.keep(new Place(source, reading.cursor()), reading);
      } else {
        reading.stream.close();
      }
    }
  }

  public void closeAll() {
    waiting.dropAll();
  }

  private static long givenBefore(String cursor) {
    Matcher parts = CURSOR.matcher(cursor);
    if (!parts.matches()) {
      throw Checks.badArgument("cursor is not one that entries returned. Start with no cursor.");
    }
    return Long.parseLong(parts.group(1));
  }

  private static final class Reading {
    private final Stream<SessionEntry> stream;
    private final Iterator<SessionEntry> entries;
    private @Nullable SessionEntry ahead;
    private long given;
    private long hash;

    Reading(Stream<SessionEntry> stream) {
      this.stream = stream;
      this.entries = stream.iterator();
    }

    String cursor() {
      return "1." + given + "." + Long.toHexString(hash);
    }

    @Nullable SessionEntry peek() {
      if (ahead == null && entries.hasNext()) {
        ahead = entries.next();
      }
      return ahead;
    }

    void skipTo(long count) {
      while (given < count && peek() != null) {
        next();
      }
    }

    /** Returns at least one entry if any is left, and more while they are short. */
    List<SessionEntry> page(int limit) {
      List<SessionEntry> page = new ArrayList<>();
      long characters = 0;
      for (SessionEntry entry = peek(); entry != null && page.size() < limit; entry = peek()) {
        characters += entry.text().length();
        if (characters > PAGE_CHARACTERS && !page.isEmpty()) {
          break;
        }
        page.add(fitForAnAnswer(next()));
      }
      return page;
    }

    private SessionEntry next() {
      SessionEntry entry = requireNonNull(peek());
      ahead = null;
      given++;
      hash = 31 * hash + Objects.hash(entry.kind().name(), entry.text());
      return entry;
    }

    private static SessionEntry fitForAnAnswer(SessionEntry entry) {
      String text = entry.text();
      return Text.utf8Length(text) <= TranscriptPage.MAX_BYTES
          ? entry
          : Omissions.cut(
              entry,
              text.substring(0, Omissions.KEPT) + Omissions.gap(text.length() - Omissions.KEPT),
              "A server sends at most 20 MiB of one, so read it on its own machine.");
    }
  }
}
