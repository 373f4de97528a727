package dev.sessioncontrol.host.internal.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class LockTableTest {
  @Test
  void holdersAreToldFromWaiters() {
    List<String> table =
        List.of(
            "1: FLOCK  ADVISORY  WRITE 41 fd:01:700 0 EOF",
            "1: -> FLOCK  ADVISORY  WRITE 42 fd:01:700 0 EOF",
            "2: OFDLCK ADVISORY  READ -1 00:2b:700 128 128",
            "3: POSIX  ADVISORY  READ 43 fd:01:7000 128 128");

    assertThat(LockTable.holders("700", table)).containsExactlyInAnyOrder(41L, -1L);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aRealLockIsSeenWhileItIsHeld(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("lock");
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      FileLock lock = channel.lock();
      assertThat(LockTable.holders(file)).contains(Set.of(ProcessHandle.current().pid()));
      lock.release();
      assertThat(LockTable.holders(file)).contains(Set.of());
    }
  }
}
