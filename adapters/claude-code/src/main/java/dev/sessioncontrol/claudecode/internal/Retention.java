package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.Expiry;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The sweep of old transcripts that Claude Code makes in every project, soon after it starts. */
final class Retention {
  /** For how many idle days a transcript is kept, and the file that says so or could. */
  record Limit(long days, Path file) {
    String toKeep() {
      return "set " + DAYS + " to a large number in " + file;
    }
  }

  private static final String DAYS = "cleanupPeriodDays";
  private static final List<String> PROJECT_SETTINGS =
      List.of(".claude/settings.json", ".claude/settings.local.json");
  private static final int USUAL_DAYS = 30;

  private static final Pattern DESKTOP = Pattern.compile("claude-desktop(-3p)?|local-agent");

  private Retention() {}

  /**
   * Returns the limit for a conversation, which a start in its own folder or in another may sweep.
   */
  static Limit shortestLimit(ClaudeCodeHome home, SessionRow row) {
    List<Path> own = ownFiles(home, row);
    Limit here = limit(own);
    Limit elsewhere = limit(own.subList(0, 1));
    return here.days() < elsewhere.days() ? here : elsewhere;
  }

  static Expiry onResuming(ClaudeCodeHome home, SessionRow resumed, Deadline deadline) {
    List<Path> own = ownFiles(home, resumed);
    Limit limit = limit(own);
    // What the desktop app wrote is kept, unless it has a limit of its own or a policy covers all.
    long desktopDays =
        last(managedFiles(), DAYS).isPresent()
            ? limit.days()
            : last(own, "desktopSessionCleanupPeriodDays").map(Limit::days).orElse(Long.MAX_VALUE);

    FileEnds ends = new FileEnds(RowReader.BYTES_AT_EACH_END);
    long count =
        Projects.of(home).open().stream()
            .flatMap(project -> transcripts(project, deadline))
            .filter(file -> !file.id().equals(resumed.ref().id()) && isIdleFor(file, limit.days()))
            .filter(file -> isIdleFor(file, desktopDays) || !isFromDesktop(file, ends))
            .map(TranscriptFile::id)
            .distinct()
            .count();
    return Expiry.ofIdle(count, limit.days(), limit.toKeep());
  }

  /** Returns the user's settings, and then those of a conversation's project. */
  private static List<Path> ownFiles(ClaudeCodeHome home, SessionRow row) {
    List<Path> own = new ArrayList<>(List.of(home.folder().resolve("settings.json")));
    // Where this JVM's locale cannot spell the folder, the user's settings have to do.
    StoreErrors.orReport(
        () ->
            row.cwd().map(StoreFiles::path).stream()
                .flatMap(cwd -> PROJECT_SETTINGS.stream().map(cwd::resolve))
                .forEach(own::add),
        unspellable -> {});
    return own;
  }

  private static Limit limit(List<Path> own) {
    return last(managedFiles(), DAYS)
        .or(() -> last(own, DAYS))
        .orElse(new Limit(USUAL_DAYS, own.get(0)));
  }

  private static Stream<TranscriptFile> transcripts(Path project, Deadline deadline) {
    deadline.check("counting Claude Code's old conversations");
    return StoreFiles.entries(project).stream()
        .flatMap(path -> TranscriptFile.at(path, StoreFiles.name(path), id -> false).stream());
  }

  private static boolean isIdleFor(TranscriptFile file, long days) {
    return Duration.between(file.key().updatedAt(), Instant.now()).toDays() >= days;
  }

  private static boolean isFromDesktop(TranscriptFile file, FileEnds ends) {
    return file.windows(ends).stream()
        .flatMap(end -> end.firstText("entrypoint").stream())
        .anyMatch(DESKTOP.asMatchPredicate());
  }

  /** Returns the limit in the last of the files that sets one. */
  private static Optional<Limit> last(List<Path> files, String key) {
    return files.stream()
        .map(file -> new Limit(Json.parse(StoreFiles.readSettings(file)).path(key).asLong(), file))
        .filter(limit -> limit.days() > 0)
        .reduce((earlier, later) -> later);
  }

  private static List<Path> managedFiles() {
    Path folder =
        Path.of(
            switch (Platform.current()) {
              case MAC -> "/Library/Application Support/ClaudeCode";
              case WINDOWS -> "C:\\Program Files\\ClaudeCode";
              case UNIX -> "/etc/claude-code";
            });
    return Stream.concat(
            Stream.of(folder.resolve("managed-settings.json")),
            StoreFiles.entries(folder.resolve("managed-settings.d")).stream()
                .filter(file -> StoreFiles.name(file).endsWith(".json"))
                .sorted())
        .toList();
  }
}
