package dev.sessioncontrol.support.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreFilesTest {
  @Test
  void aPathUnderMissingFoldersIsAbsent(@TempDir Path folder) {
    Path path = folder.resolve("home/sessions/one");

    assertThat(StoreFiles.stat(path)).isEmpty();
    assertThat(StoreFiles.readText(path, 10)).isEmpty();
    assertThat(StoreFiles.entries(path)).isEmpty();
  }

  @Test
  void aPathThatLeadsThroughAFileIsUnreadableOnEveryJdk(@TempDir Path folder) throws IOException {
    Path path = Files.createFile(folder.resolve("home")).resolve("sessions/one");

    assertUnreadable(() -> StoreFiles.stat(path));
    assertUnreadable(() -> StoreFiles.exists(path));
    assertUnreadable(() -> StoreFiles.readText(path, 10));
    assertUnreadable(() -> StoreFiles.entries(path));
  }

  private static void assertUnreadable(ThrowingCallable look) {
    assertThatThrownBy(look)
        .isInstanceOfSatisfying(
            SessionControlException.class,
            e -> assertThat(e.reason()).isEqualTo(Reason.STORE_UNREADABLE));
  }
}
