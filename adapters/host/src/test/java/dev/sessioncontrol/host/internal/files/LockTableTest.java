package dev.sessioncontrol.host.internal.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class LockTableTest {
  @Test
  void nobodyHoldsAFileThatIsNotThere(@TempDir Path folder) {
    assertThat(LockTable.holders(folder.resolve("absent"))).contains(Set.of());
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
