package dev.sessioncontrol.support.internal.process;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Tells whether a process that a harness noted by its number is still there. */
public final class RecordedProcess {
  /** The system knows a process's start only roughly. */
  private static final Duration SLACK = Duration.ofSeconds(5);

  private RecordedProcess() {}

  /** A process that started after the note was made has only inherited the number. */
  public static boolean stillRuns(long pid, @Nullable Instant noted) {
    return pid > 0
        && ProcessHandle.of(pid)
            .map(process -> process.info().startInstant().orElse(Instant.MIN))
            .filter(started -> noted == null || started.isBefore(noted.plus(SLACK)))
            .isPresent();
  }
}
