package dev.sessioncontrol.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.PartCollector;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A folder of backups. Core decides what goes into one, and knows no JSON; the history module,
 * which core finds by {@link ServiceLoader}, knows the format.
 */
public interface BackupShelf {
  /** The service that the history module provides. */
  interface Provider {
    /** Does no I/O. */
    BackupShelf at(Path folder);
  }

  /** A part that is to be written. One that is no file has no time. */
  record Source(String name, @Nullable Instant modifiedAt, PartCollector.Content content) {}

  /** A conversation that is to be written, with the sentences on what will not come back. */
  record Member(
      SessionRow row,
      List<Source> parts,
      List<String> notRestored,
      Supplier<Stream<SessionEntry>> entries) {}

  /** A backup whose manifest has been read. */
  interface Opened extends BackupContents, AutoCloseable {
    SessionBackup backup();

    /** Returns what was given to {@link #write}. */
    String stamp();

    List<String> notRestored();

    /** Returns whether a conversation has a part with this name and exactly this content. */
    boolean holds(SessionRef ref, Source part);

    /** Reads all of it, and throws {@code BAD_ARGUMENT} unless it is as it was written. */
    void verify();

    @Override
    void close();
  }

  /**
   * Writes a backup, syncs it and reads it back. If any of that fails, no file is left.
   *
   * @param stamp text that tells whether the conversations have changed since
   * @param check is run once all has been copied, and may throw to call the backup off
   */
  SessionBackup write(List<Member> family, String stamp, Runnable check);

  /** Returns the backups, newest first. */
  List<SessionBackup> list(Consumer<Notice> onUnreadable);

  /** Returns the id of a conversation's newest backup, even if that is damaged. */
  Optional<String> newest(SessionRef ref);

  /** Opens a backup, or throws {@code NOT_FOUND} or {@code BAD_ARGUMENT}. */
  Opened open(String id);

  void discard(String id);

  /** Notes on the disk whether a delete or a restore that has this backup is yet to finish. */
  void setPending(String id, boolean pending);

  /** Returns the id of a conversation's newest backup that is pending. */
  Optional<String> pending(SessionRef ref);
}
