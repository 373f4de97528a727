package dev.sessioncontrol.opencoderuns.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sessioncontrol.spi.Deadline;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A process that we started. Ids are recycled, so one counts only together with its start.
 *
 * @param start null if it is not known, and then the process is taken for gone
 */
record KnownProcess(long pid, @Nullable String start) {
  private static final Duration GRACE = Duration.ofSeconds(2);
  private static final Duration POLL = Duration.ofMillis(20);
  private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");
  private static final int START_TICKS_AFTER_NAME = 19;

  static KnownProcess of(long pid) {
    return new KnownProcess(pid, startOf(pid).orElse(null));
  }

  boolean isAlive() {
    return start != null && startOf(pid).equals(Optional.of(start));
  }

  /** Ends it, and its descendants, since the program may be a launcher of the real one. */
  void end(Deadline deadline) {
    List<KnownProcess> family = family();
    family.forEach(each -> each.handle().ifPresent(ProcessHandle::destroy));
    Deadline grace = Deadline.after(GRACE);
    while (family.stream().anyMatch(KnownProcess::isAlive)) {
      if (grace.expired()) {
        family.forEach(each -> each.handle().ifPresent(ProcessHandle::destroyForcibly));
      }
      deadline.pause(POLL, "waiting for process " + pid + " to end");
    }
  }

  /** Kills what was only just started and is not wanted after all. It neither waits nor fails. */
  void abandon() {
    family().forEach(each -> each.handle().ifPresent(ProcessHandle::destroyForcibly));
  }

  private List<KnownProcess> family() {
    return Stream.concat(
            Stream.of(this),
            handle().stream().flatMap(ProcessHandle::descendants).map(child -> of(child.pid())))
        .toList();
  }

  /** The handle is taken before the check, and itself refuses to signal a later process. */
  private Optional<ProcessHandle> handle() {
    return ProcessHandle.of(pid).filter(unused -> isAlive());
  }

  private static Optional<String> startOf(long pid) {
    return Files.isReadable(BOOT_ID)
        ? startOnLinux(pid)
        : ProcessHandle.of(pid)
            .flatMap(process -> process.info().startInstant())
            .map(Instant::toString);
  }

  /** There the JDK's start time moves when the clock is set, and it takes a zombie for alive. */
  private static Optional<String> startOnLinux(long pid) {
    try {
      String stat = read(Path.of("/proc", Long.toString(pid), "stat"));
      String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
      return fields.length <= START_TICKS_AFTER_NAME || fields[0].matches("[ZX]")
          ? Optional.empty()
          : Optional.of(read(BOOT_ID).strip() + "/" + fields[START_TICKS_AFTER_NAME]);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** A stream, because a channel fails on an interrupt, which would make the process look gone. */
  private static String read(Path file) throws IOException {
    try (InputStream in = new FileInputStream(file.toFile())) {
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }
}
