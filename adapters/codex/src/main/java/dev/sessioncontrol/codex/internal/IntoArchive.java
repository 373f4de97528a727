package dev.sessioncontrol.codex.internal;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.BackupContents;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A backup in which the rollouts of some threads are named by their place in the archive. A delete
 * that was cut short can leave an archived row, and Codex looks for its rollouts nowhere else.
 */
record IntoArchive(BackupContents backup, Set<SessionRef> threads) implements BackupContents {
  @Override
  public List<SessionRow> rows() {
    return backup.rows();
  }

  @Override
  public List<Part> parts(SessionRef ref) {
    return backup.parts(ref).stream()
        .map(
            part ->
                threads.contains(ref) && !KeptThread.isNoFile(part.name())
                    ? new Archived(part)
                    : part)
        .toList();
  }

  @Override
  public Stream<SessionEntry> entries(SessionRef ref) {
    return backup.entries(ref);
  }

  private record Archived(Part active) implements Part {
    @Override
    public String name() {
      return "archived_sessions" + active.name().substring(active.name().lastIndexOf('/'));
    }

    @Override
    public long size() {
      return active.size();
    }

    @Override
    public Instant modifiedAt() {
      return active.modifiedAt();
    }

    @Override
    public InputStream open() throws IOException {
      return active.open();
    }
  }
}
