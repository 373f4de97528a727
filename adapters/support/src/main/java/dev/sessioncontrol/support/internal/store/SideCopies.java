package dev.sessioncontrol.support.internal.store;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Snapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/**
 * The logs, input histories and snapshots in which a harness repeats what was said, and which its
 * delete leaves. They are not opened: their times tell which of them can hold a conversation.
 */
public final class SideCopies {
  private SideCopies() {}

  /** Names those of the files and folders that have been written since a conversation began. */
  public static void report(Snapshot.Builder snapshot, SessionRow row, List<Path> places) {
    long began = row.createdAt().orElse(Instant.EPOCH).toEpochMilli();
    String written =
        places.stream()
            .filter(place -> Files.exists(place) && place.toFile().lastModified() >= began)
            .map(Path::toString)
            .collect(joining(", "));
    if (!written.isEmpty()) {
      snapshot.notice(Notice.COPY_REMAINS, "Some of what was said may stay in " + written + ".");
    }
  }
}
