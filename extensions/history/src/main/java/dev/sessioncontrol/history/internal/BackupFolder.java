package dev.sessioncontrol.history.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.StateFiles;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.BackupShelf;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.internal.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps each backup as one zip file in a folder. Its name has the time and a hash of the
 * conversation's id, so a conversation's newest is found without opening the others, and even if it
 * is damaged.
 */
public final class BackupFolder implements BackupShelf {
  /** How core finds this class. */
  public static final class Provider implements BackupShelf.Provider {
    @Override
    public BackupShelf at(Path folder) {
      return new BackupFolder(folder);
    }
  }

  private static final String ZIP = ".zip";
  private static final String PENDING = ".pending";
  private static final Pattern ID =
      Pattern.compile("[^./\\\\:\\p{Cntrl}][^/\\\\:\\p{Cntrl}]{0,200}");
  private static final Pattern OWN_NAME = Pattern.compile("\\d{8}T\\d{9}Z-.+-[0-9a-f]{16}");
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssSSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** A draft that has not grown for so long was left by a process that was killed. */
  private static final Duration ABANDONED = Duration.ofHours(1);

  private final Path folder;

  private BackupFolder(Path folder) {
    this.folder = folder;
  }

  @Override
  public SessionBackup write(List<Member> family, String stamp, Runnable check) {
    SessionRef ref = family.get(0).row().ref();
    Instant now = Instant.now();
    String id = nameAfterTheOthers(ref, now);
    Path file = file(id, ZIP);
    try {
      removeAbandonedDrafts();
      StateFiles.add(
          file,
          now,
          out -> {
            BackupWriter.write(out, family, stamp, now);
            check.run();
          });
    } catch (IOException e) {
      BackupFile.checkNotInterrupted();
      throw failure("write a backup in " + folder, e);
    }
    try (Opened written = open(id)) {
      written.verify();
      return written.backup();
    } catch (SessionControlException e) {
      Log.closing(() -> Files.delete(file));
      BackupFile.checkNotInterrupted();
      throw Checks.failure(
          Reason.DOOR_FAILED,
          "The backup did not read back as it was written. " + e.getMessage(),
          e);
    }
  }

  @Override
  public List<SessionBackup> list(Consumer<Notice> onUnreadable) {
    List<SessionBackup> backups = new ArrayList<>();
    for (String id : ids(ZIP)) {
      BackupFile.checkNotInterrupted();
      try (Opened opened = open(id)) {
        backups.add(opened.backup());
      } catch (SessionControlException e) {
        if (e.reason() != Reason.NOT_FOUND) {
          onUnreadable.accept(Notice.of(Notice.UNREADABLE, e.getMessage()));
        }
      }
    }
    backups.sort(Comparator.comparing(SessionBackup::createdAt).reversed());
    return List.copyOf(backups);
  }

  @Override
  public Optional<String> newest(SessionRef ref) {
    return newestAmong(ids(ZIP), ref);
  }

  @Override
  public Opened open(String id) {
    return BackupFile.open(id, existing(id));
  }

  @Override
  public void discard(String id) {
    Path file = existing(id);
    removeAbandonedDrafts();
    setPending(id, false);
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw failure("remove " + file, e);
    }
  }

  @Override
  public void setPending(String id, boolean pending) {
    Path mark = file(id, PENDING);
    try {
      if (pending) {
        StateFiles.createIfAbsent(mark);
      } else {
        Files.deleteIfExists(mark);
      }
    } catch (IOException e) {
      throw failure("write " + mark, e);
    }
  }

  @Override
  public Optional<String> pending(SessionRef ref) {
    return newestAmong(
        ids(PENDING).stream().filter(id -> Files.exists(folder.resolve(id + ZIP))).toList(), ref);
  }

  /**
   * The names give the order, so it must hold within a millisecond and when the clock is set back.
   */
  private String nameAfterTheOthers(SessionRef ref, Instant now) {
    String suffix = suffix(ref);
    Instant time =
        ids(ZIP).stream()
            .flatMap(id -> timeInName(id, suffix).stream())
            .map(last -> last.plusMillis(1))
            .filter(now::isBefore)
            .max(Comparator.naturalOrder())
            .orElse(now);
    return TIME.format(time) + suffix;
  }

  /** Only a file that the user has renamed has to be opened. */
  private Optional<String> newestAmong(List<String> ids, SessionRef ref) {
    NavigableMap<Instant, String> byTime = new TreeMap<>();
    String suffix = suffix(ref);
    for (String id : ids) {
      Optional<Instant> time =
          OWN_NAME.matcher(id).matches()
              ? timeInName(id, suffix)
              : ifReadable(id)
                  .filter(backup -> backup.row().ref().equals(ref))
                  .map(SessionBackup::createdAt);
      time.ifPresent(made -> byTime.put(made, id));
    }
    return Optional.ofNullable(byTime.lastEntry()).map(Map.Entry::getValue);
  }

  private static Optional<Instant> timeInName(String id, String suffix) {
    try {
      return Optional.of(id)
          .filter(name -> name.endsWith(suffix))
          .map(
              name ->
                  TIME.parse(name.substring(0, name.length() - suffix.length()), Instant::from));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  private static String suffix(SessionRef ref) {
    return "-"
        + ref.harness()
        + "-"
        + Sha256.of(ref.profile().orElse("") + "\0" + ref.id()).substring(0, 16);
  }

  private Optional<SessionBackup> ifReadable(String id) {
    try (Opened opened = open(id)) {
      return Optional.of(opened.backup());
    } catch (SessionControlException e) {
      return Optional.empty();
    }
  }

  /** Returns the names that have an ending, without it, newest first. */
  private List<String> ids(String ending) {
    return files().stream()
        .map(file -> String.valueOf(file.getFileName()))
        .filter(name -> name.endsWith(ending) && !name.startsWith("."))
        .map(name -> name.substring(0, name.length() - ending.length()))
        .sorted(Comparator.reverseOrder())
        .toList();
  }

  private List<Path> files() {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      throw Checks.failure(
          Reason.STORE_UNREADABLE,
          "Cannot read the backups in " + folder + ": " + FileErrors.why(e) + ".",
          e);
    }
  }

  private void removeAbandonedDrafts() {
    long limit = Instant.now().minus(ABANDONED).toEpochMilli();
    files().stream()
        .filter(file -> StateFiles.isDraft(file) && file.toFile().lastModified() < limit)
        .forEach(draft -> Log.closing(() -> Files.deleteIfExists(draft)));
  }

  private Path existing(String id) {
    Path file = file(id, ZIP);
    if (Files.notExists(file)) {
      throw SessionControlException.of(
          Reason.NOT_FOUND, "There is no backup " + Text.quoted(id) + " in " + folder + ".");
    }
    Checks.require(
        Files.isRegularFile(file), "The backup " + file + " is not a file that can be read.");
    return file;
  }

  private Path file(String id, String ending) {
    Checks.require(
        ID.matcher(id).matches(),
        Text.quoted(id)
            + " is not the id of a backup. That is the name of its file in "
            + folder
            + ", without .zip.");
    return folder.resolve(Checks.path("The backup's id", id + ending));
  }

  private static SessionControlException failure(String doing, IOException cause) {
    return Checks.failure(
        Reason.DOOR_FAILED, "Cannot " + doing + ": " + FileErrors.why(cause) + ".", cause);
  }
}
