package dev.sessioncontrol.support.internal.content;

import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells from stored bytes, without parsing them, that they cannot hold a phrase: no line has all of
 * its longest words. It never misses one, whatever its case and however JSON escapes it. {@link
 * StoredText} makes it. Not thread-safe.
 */
public final class Sieve {
  private static final int MOST_WORDS = 4;

  /**
   * Finds the longest word, as its first, and the seams. Null if the phrase has no word, so that
   * anything may hold it.
   */
  private final @Nullable Needle first;

  private final List<Needle> others;

  /** The longest word and the seams, as patterns for LIKE. */
  private final List<String> patterns;

  private final Scan scan;

  Sieve(List<String> words, List<String> seams, Scan scan) {
    List<String> sought =
        Stream.concat(words.stream().limit(1), seams.stream().map(Text::fold)).toList();
    this.first = words.isEmpty() ? null : new Needle(sought);
    this.others =
        words.stream().limit(MOST_WORDS).skip(1).map(word -> new Needle(List.of(word))).toList();
    this.patterns = sought.stream().map(word -> "%" + word + "%").toList();
    this.scan = scan;
  }

  /**
   * Looks through a file of JSON. What does not start like one is left to the reader, which says
   * what is wrong with it. So is anything but a regular file, since opening a named pipe would
   * block for ever. A failure is {@code STORE_UNREADABLE}.
   */
  public boolean mayBeIn(Path file) {
    return StoreFiles.stat(file).map(attributes -> mayBeIn(file, attributes)).orElse(true);
  }

  /** Does the same for a file that has just been looked at. */
  public boolean mayBeIn(Path file, BasicFileAttributes attributes) {
    if (!attributes.isRegularFile()) {
      return true;
    }
    try (FileChannel channel = StoreFiles.openChannel(file)) {
      return mayBeInBlocksOf(
          channel::read, block -> block.offset() == 0 && !block.startsLikeJson());
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }

  /** Looks through a stream, and leaves it open. */
  public boolean mayBeIn(InputStream bytes) throws IOException {
    return mayBeInBlocksOf(Channels.newChannel(bytes)::read);
  }

  /**
   * Looks through a value in some rows of a database. SQL leaves out those that are plain ASCII and
   * lack the longest word. A very long value is not fetched, and may hold the phrase.
   *
   * @param value an expression for the text, such as the name of a column
   * @param rows what follows FROM, with a WHERE that has no bare OR, as in {@code "part WHERE
   *     session_id = ?"}
   */
  public boolean mayBeIn(Sqlite database, String value, String rows, Object... arguments) {
    if (first == null) {
      return true;
    }
    String likes = "CAST(%1$s AS TEXT) LIKE ? OR ".repeat(patterns.size());
    String sql =
        ("SELECT CASE WHEN octet_length(%1$s) <= %2$s THEN CAST(%1$s AS BLOB) END AS bytes FROM"
                + " %3$s AND ("
                + likes
                + "instr(%1$s, '\\u') OR length(CAST(%1$s AS TEXT)) <> octet_length(%1$s))")
            .formatted(value, StoredRecord.SHORT * 4, rows);
    List<Object> all = new ArrayList<>(List.of(arguments));
    all.addAll(patterns);
    return !database.scan(sql, all, row -> row.has("bytes") && !mayBeIn(row.bytes("bytes")));
  }

  /** Does the same for values of JSON. One that is damaged is left to the reader to report. */
  public boolean mayBeInJson(Sqlite database, String value, String rows, Object... arguments) {
    return mayBeIn(database, value, rows, arguments) || hasDamage(database, value, rows, arguments);
  }

  /** Returns whether a value is not JSON in any of some rows. */
  public static boolean hasDamage(Sqlite database, String value, String rows, Object... arguments) {
    return database.exists(
        "SELECT 1 FROM %s AND json_valid(%s) IS NOT 1".formatted(rows, value), arguments);
  }

  private boolean mayBeIn(byte[] value) {
    ByteBuffer rest = ByteBuffer.wrap(value);
    try {
      return mayBeInBlocksOf(
          into -> {
            int count = Math.min(rest.remaining(), into.remaining());
            into.put(value, rest.position(), count);
            rest.position(rest.position() + count);
            return count == 0 ? -1 : count;
          });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean mayBeInBlocksOf(Blocks.Source source) throws IOException {
    return mayBeInBlocksOf(source, block -> false);
  }

  private boolean mayBeInBlocksOf(Blocks.Source source, Predicate<Blocks> isForeign)
      throws IOException {
    if (first == null) {
      return true;
    }
    Blocks blocks = Blocks.of(source, scan);
    while (blocks.next()) {
      if (isForeign.test(blocks) || mayBeIn(blocks, first)) {
        return true;
      }
    }
    return false;
  }

  private boolean mayBeIn(Blocks block, Needle needle) {
    ByteBuffer bytes = block.bytes;
    int judgedUpTo = 0;
    for (int at = needle.find(bytes, 0, block.end());
        at >= 0;
        at = needle.find(bytes, at + 1, block.end())) {
      if (others.isEmpty() || needle.wordAt(bytes, at, block.end()) > 0) {
        return true;
      }
      if (at >= judgedUpTo) {
        int start = block.lineStart(at);
        int end = block.lineEnd(at);
        if (start < 0
            || end < 0
            || others.stream().allMatch(other -> other.find(bytes, start, end) >= 0)) {
          return true;
        }
        judgedUpTo = end;
      }
    }
    return false;
  }
}
