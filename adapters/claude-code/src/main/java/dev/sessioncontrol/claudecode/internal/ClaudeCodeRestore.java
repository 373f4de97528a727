package dev.sessioncontrol.claudecode.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.backup.FileParts;
import dev.sessioncontrol.support.internal.backup.FileRestore;
import dev.sessioncontrol.support.internal.backup.PutBack;
import dev.sessioncontrol.support.internal.harness.Change;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Puts back a conversation's transcript and its folder. Claude Code has no index to be told. */
final class ClaudeCodeRestore extends FileRestore<ClaudeCodeHome> {
  /** A conversation with less time left than this would be swept away before it is of use. */
  private static final Duration LEAST_LIFE = Duration.ofDays(7);

  private final SessionRow row;
  private final Retention.Limit limit;
  private final Instant now = Instant.now();

  ClaudeCodeRestore(Change<ClaudeCodeHome> change, BackupContents backup) {
    super(change, backup, new PutBack(change.home().store(), backup, ClaudeCodeRestore::isOwn));
    this.row = backup.rows().get(0);
    this.limit = Retention.shortestLimit(home, row);
  }

  /**
   * Names all that the SDK's delete removes, with the transcripts last and the newest at the end.
   */
  static void name(ClaudeCodeHome home, SessionRef ref, PartCollector parts) {
    Projects projects = Projects.of(home);
    List<Path> transcripts = new ArrayList<>();
    projects.transcripts(ref.id()).forEach(file -> transcripts.add(0, file.path()));
    if (transcripts.isEmpty()) {
      throw Refs.gone(ref);
    }
    Stream.concat(
            projects.entries(ref.id()).stream().filter(Files::isDirectory).sorted(),
            transcripts.stream())
        .forEach(path -> FileParts.add(parts, home.store(), path));
  }

  @Override
  protected Optional<Observation.Builder> look(SessionRow kept, Deadline deadline) {
    return Projects.of(home)
        .newestTranscript(kept.ref().id())
        .map(
            file -> {
              files.checkHasNotMoved(kept.ref(), requireNonNull(file.path().getParent()));
              return file.observe(home);
            });
  }

  @Override
  protected void addNotices(Snapshot.Builder snapshot, Deadline deadline) {
    if (isNearItsEnd() && Projects.of(home).transcripts(row.ref().id()).isEmpty()) {
      snapshot.notice(
          Notice.WILL_EXPIRE,
          ("Claude Code removes what has not changed for %d days. So this conversation, last"
               + " changed at %s, comes back as changed today, and goes again after that many idle"
               + " days. To keep it, %s.")
              .formatted(
                  limit.days(), row.updatedAt().truncatedTo(ChronoUnit.SECONDS), limit.toKeep()));
    }
  }

  /** All files move by as much, so that of two transcripts the newer stays the newer. */
  @Override
  protected Instant timeFor(Instant had) {
    if (!isNearItsEnd()) {
      return had;
    }
    return had.isBefore(row.updatedAt()) ? now.minus(Duration.between(had, row.updatedAt())) : now;
  }

  private boolean isNearItsEnd() {
    return Duration.between(row.updatedAt(), now).plus(LEAST_LIFE).toDays() >= limit.days();
  }

  private static boolean isOwn(SessionRow row, String name) {
    return name.matches("(?s)[^/]+/" + Pattern.quote(row.ref().id()) + "(\\.jsonl|/.+)");
  }
}
