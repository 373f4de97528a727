package dev.sessioncontrol.host.internal.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.spi.Deadline;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class HeldLockTest {
  @TempDir Path folder;

  private HeldLock acquire(String name, Duration wait) throws IOException {
    return HeldLock.acquire(
        folder.resolve("gate"),
        folder.resolve(name),
        StateFiles::createIfAbsent,
        "waiting",
        Deadline.after(wait));
  }

  @Test
  void aLockExcludesOnlyThoseOfItsOwnNameAndOnlyWhileHeld() throws IOException {
    HeldLock held = acquire("one", Duration.ZERO);
    try (held) {
      assertThatThrownBy(() -> acquire("one", Duration.ofMillis(20)))
          .hasMessageStartingWith("Timed out while waiting");
      acquire("other", Duration.ZERO).close();
    }
    acquire("one", Duration.ZERO).close();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aThreadThatGaveUpWaitingDoesNotFreeTheLockForOtherProcesses() throws IOException {
    HeldLock held = acquire("one", Duration.ZERO);
    try (held) {
      assertThatThrownBy(() -> acquire("one", Duration.ofMillis(20)))
          .hasMessageStartingWith("Timed out");

      assertThat(LockTable.holders(folder.resolve("one")))
          .contains(Set.of(ProcessHandle.current().pid()));
    }
    assertThat(LockTable.holders(folder.resolve("one"))).contains(Set.of());
  }
}
