package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.store.Expiry;
import dev.sessioncontrol.support.internal.store.ProjectFolders;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.support.internal.store.Toml;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The sweep of idle sessions that Grok makes when it loads one, if it is set to. */
final class Retention {
  private static final Path MACHINE = Path.of("/etc/grok");

  private Retention() {}

  /** How long a session may be idle, and the file that says so. */
  private record Limit(long days, Path file) {
    String toKeep() {
      return "set storage.cleanup_ttl_days to 0 in " + file;
    }
  }

  static Expiry onResuming(GrokHome home, String resumed, Deadline deadline) {
    return sparing(home, folder -> folder.endsWith(resumed), deadline);
  }

  static Expiry onStarting(GrokHome home, Deadline deadline) {
    return sparing(home, folder -> false, deadline);
  }

  private static Expiry sparing(GrokHome home, Predicate<Path> isSpared, Deadline deadline) {
    return limit(home)
        .map(
            limit ->
                Expiry.ofIdle(
                    countIdle(home, isSpared, limit.days(), deadline),
                    limit.days(),
                    limit.toKeep()))
        .orElse(Expiry.NONE);
  }

  /** Says when a session goes again whose files are written now. */
  static Optional<String> onRestoring(GrokHome home) {
    return limit(home)
        .map(
            limit ->
                "Grok will remove it again if it stays idle for %s days, until %s. To keep it, %s."
                    .formatted(
                        limit.days(),
                        LocalDate.now(ZoneOffset.UTC).plusDays(limit.days()),
                        limit.toKeep()));
  }

  private static Optional<Limit> limit(GrokHome home) {
    List<Path> highestRankFirst =
        List.of(
            MACHINE.resolve("requirements.toml"),
            home.folder().resolve("requirements.toml"),
            home.config(),
            home.folder().resolve("managed_config.toml"),
            MACHINE.resolve("managed_config.toml"));
    for (Path file : highestRankFirst) {
      List<String> set = Toml.values(file, "storage", "cleanup_ttl_days");
      if (!set.isEmpty()) {
        long days = set.get(0).matches("\\d{1,9}") ? Long.parseLong(set.get(0)) : 0;
        return days == 0 ? Optional.empty() : Optional.of(new Limit(days, file));
      }
    }
    return Optional.empty();
  }

  private static long countIdle(
      GrokHome home, Predicate<Path> isSpared, long days, Deadline deadline) {
    Instant oldest = Instant.now().minus(Duration.ofDays(days));
    return ProjectFolders.under(home.store(), deadline).folders().stream()
        .flatMap(project -> StoreFiles.entries(project).stream())
        .filter(folder -> Refs.isUuid(StoreFiles.name(folder)) && !isSpared.test(folder))
        .filter(folder -> isIdleSince(folder, oldest, deadline))
        .count();
  }

  /** Grok goes by the files that lie in the folder itself, and not by the times in the summary. */
  private static boolean isIdleSince(Path folder, Instant time, Deadline deadline) {
    deadline.check("counting Grok's idle sessions");
    return StoreFiles.exists(folder.resolve(SummaryFile.FILE))
        && StoreFiles.entries(folder).stream()
            .flatMap(entry -> StoreFiles.stat(entry).stream())
            .filter(BasicFileAttributes::isRegularFile)
            .allMatch(file -> StoreFiles.modified(file).isBefore(time));
  }
}
