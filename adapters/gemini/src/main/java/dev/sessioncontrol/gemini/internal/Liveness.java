package dev.sessioncontrol.gemini.internal;

import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Looks for signs that a conversation is open. Gemini CLI takes no lock, and writes a deleted file
 * again without its header, so signs are all there is: their absence proves nothing.
 */
final class Liveness {
  private static final Duration LONGEST_TURN = Duration.ofMinutes(10);
  private static final Duration JUST_NOW = Duration.ofMinutes(1);
  private static final Duration CLOCK_SLACK = Duration.ofSeconds(2);
  private static final Pattern PROGRAM = Pattern.compile("(.*/)?gemini(\\.js)?|.*/gemini-cli/.*");

  private Liveness() {}

  /** Returns the sign, as a sentence. */
  static Optional<String> sign(Chat chat, Optional<String> workingFolder, Deadline deadline) {
    Instant written = StoreFiles.modified(chat.attributes());
    Duration age = Duration.between(written, Instant.now());
    Optional<RunningProcess> holder =
        RunningProcess.all()
            .filter(process -> mayHold(process, chat.id(), workingFolder, written))
            .findFirst();
    if (holder.isPresent()) {
      return Optional.of("Gemini CLI may have it open, as process " + holder.get().pid() + ".");
    }
    if (age.compareTo(LONGEST_TURN) < 0 && awaitsAnswer(chat.file().path(), deadline)) {
      return Optional.of("Its last prompt is under ten minutes old, and has no answer yet.");
    }
    // Where the system does not tell a process's folder, a holder is seldom found.
    if (age.compareTo(JUST_NOW) < 0 && RunningProcess.current().folder().isEmpty()) {
      return Optional.of("It changed within the last minute.");
    }
    return Optional.empty();
  }

  /** Opening a conversation writes to it, so a process that is newer than its file has not. */
  private static boolean mayHold(
      RunningProcess process, String id, Optional<String> workingFolder, Instant written) {
    ProcessHandle.Info info = process.info();
    List<String> words =
        Stream.concat(info.command().stream(), info.arguments().stream().flatMap(Stream::of))
            .toList();
    boolean isGemini =
        words.stream()
            .filter(word -> !word.startsWith("-"))
            .limit(2)
            .anyMatch(PROGRAM.asMatchPredicate());
    if (!isGemini || workingFolder.isEmpty()) {
      return false;
    }
    boolean namesIt = words.stream().anyMatch(word -> word.equals(id) || word.endsWith("=" + id));
    boolean oldEnough =
        info.startInstant().map(start -> start.isBefore(written.plus(CLOCK_SLACK))).orElse(true);
    return process
        .folder()
        .map(folder -> folder.equals(workingFolder.get()) && (namesIt || oldEnough))
        .orElse(namesIt);
  }

  private static boolean awaitsAnswer(Path file, Deadline deadline) {
    return JsonLines.read(
        file,
        lines -> {
          Records records = new Records(file, lines);
          Outline outline = Outline.ofTail(records, lines.size(), deadline);
          for (int age = 0; ; age++) {
            outline = outline.reaching(age, records, deadline);
            if (age == outline.count()) {
              return false;
            }
            if (!outline.isDamaged(age)) {
              Line newest = outline.places(age).get(0);
              return Messages.isFromUser(lines.parse(newest, Messages.KEYS.named()));
            }
          }
        });
  }
}
