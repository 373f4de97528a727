package dev.sessioncontrol.spi;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A backup that is open for a restore. It has been checked against its checksums, but anyone can
 * make a zip file: check that each name and row is one that your adapter could have given.
 *
 * @since 0.2.0
 */
public interface BackupContents {
  /** One part, as it was given to a {@link PartCollector}. */
  interface Part {
    /** Returns a relative path with forward slashes, and with no {@code ..} in it. */
    String name();

    /** Returns the length of the content, in bytes. */
    long size();

    /** Returns the time of the file, or that of the backup for a part that was none. */
    Instant modifiedAt();

    /** Opens the content. Reading to its end fails if it is not what was written. */
    InputStream open() throws IOException;
  }

  /** Returns the conversation, and then its children. Each comes after its parent. */
  List<SessionRow> rows();

  /** Returns the parts of one of the {@link #rows}, in the order in which they were given. */
  List<Part> parts(SessionRef ref);

  /** Returns one part by its name. */
  default Optional<Part> part(SessionRef ref, String name) {
    return parts(ref).stream().filter(part -> part.name().equals(name)).findFirst();
  }

  /** Returns the entries that one of the {@link #rows} had, oldest first. Close the stream. */
  Stream<SessionEntry> entries(SessionRef ref);
}
