package dev.sessioncontrol.support.internal.conversation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.internal.Omissions;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.ShortStrings;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * One JSON record of a conversation, of any length, on its way to a page. A long one is first read
 * with its strings cut short, and again in full only if the page wants their text.
 */
public final class StoredRecord {
  /** Opens the record's bytes, which may be asked for twice. */
  public interface Source {
    InputStream open() throws IOException;
  }

  /** Makes the record's JSON, for one that is put together from rows or fetched from a server. */
  public interface Parser {
    /** Returns what {@link ShortStrings#parse} would. */
    JsonNode parse(Json.KeyFilter keys, int longestString) throws IOException;

    /** Returns the parser of this many bytes of UTF-8. */
    static Parser of(Source source, long size) {
      return (keys, longestString) -> {
        try (InputStream bytes = source.open()) {
          return ShortStrings.parse(bytes, size, keys, longestString);
        }
      };
    }
  }

  /** Says what a record is. It must be pure, since it may be shown the record twice. */
  public interface Meaning {
    List<SessionEntry> of(JsonNode record);
  }

  /** A record of at most this many bytes is read in full at once. */
  public static final int SHORT = 256 * 1024;

  /** Context up to this length is read for a transcript too, as a prompt may follow it. */
  private static final int LONGEST_CONTEXT = 2 * 1024 * 1024;

  private final Parser parser;
  private final long size;
  private final Json.KeyFilter keys;
  private final TranscriptCollector page;
  private final JsonNode preview;

  /** Reads a record that has this many bytes of UTF-8. */
  public StoredRecord(Source source, long size, RecordKeys keys, TranscriptCollector page)
      throws IOException {
    this(Parser.of(source, size), size, keys, page);
  }

  /** Reads a record of at most this many bytes. */
  public StoredRecord(Parser parser, long size, RecordKeys keys, TranscriptCollector page)
      throws IOException {
    this.parser = parser;
    this.size = size;
    this.keys = keys.forPage(page);
    this.page = page;
    this.preview = parse(size <= SHORT ? SHORT : ShortStrings.PREVIEW);
  }

  /** Returns the record, in which long strings may be cut; a missing node if it is not JSON. */
  public JsonNode preview() {
    return preview;
  }

  /**
   * Offers the record's entries to the page, and returns whether more are wanted.
   *
   * @param position text from which a later page can start with this very record
   */
  public boolean offer(Meaning meaning, String position) throws IOException {
    List<SessionEntry> entries = meaning.of(preview);
    long lost = size <= SHORT || page.isFull() ? 0 : lostFrom(entries);
    if (lost > page.longestText() - ShortStrings.PREVIEW) {
      entries = entries.stream().map(StoredRecord::markedAsCut).toList();
    } else if (lost > 0) {
      // No string that is wanted is longer than this, and no other needs to be whole.
      entries = meaning.of(parse((int) lost + ShortStrings.PREVIEW));
    }
    return page.offer(entries, position);
  }

  private long lostFrom(List<SessionEntry> entries) {
    long sum = 0;
    for (SessionEntry entry : entries) {
      long lost = ShortStrings.lostFrom(entry.text());
      if (page.wants(entry.kind())
          || (entry.kind() == SessionEntry.Kind.CONTEXT && lost <= LONGEST_CONTEXT)) {
        sum += lost;
      }
    }
    // Text may imitate the mark of a cut, but cannot have lost more than its record holds.
    return Math.min(sum, size - ShortStrings.PREVIEW);
  }

  private static SessionEntry markedAsCut(SessionEntry entry) {
    return ShortStrings.lostFrom(entry.text()) == 0
        ? entry
        : Omissions.cut(
            entry,
            ShortStrings.withGaps(entry.text()),
            "A JVM with a larger heap (-Xmx) reads more.");
  }

  private JsonNode parse(int longestString) throws IOException {
    return parser.parse(keys, longestString);
  }
}
