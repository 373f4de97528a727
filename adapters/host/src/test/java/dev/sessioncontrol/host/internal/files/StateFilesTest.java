package dev.sessioncontrol.host.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class StateFilesTest {
  @TempDir Path folder;

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no POSIX permissions")
  void aFileAndItsNewFoldersAreForTheOwnerAlone() throws IOException {
    Path file = folder.resolve("a/b/state");

    StateFiles.replace(file, new byte[] {1});

    assertThat(List.of(mode(folder.resolve("a")), mode(file.getParent()), mode(file)))
        .containsExactly("rwx------", "rwx------", "rw-------");
  }

  @Test
  void anInterruptedThreadStillReplacesTheFile() throws IOException {
    Path file = Files.writeString(folder.resolve("state"), "old");

    Thread.currentThread().interrupt();
    StateFiles.replace(file, "new".getBytes(UTF_8));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(file).hasContent("new");
  }

  @Test
  void aFailedReplacementLeavesNoDraft() throws IOException {
    Path inTheWay = Files.createDirectories(folder.resolve("state/full")).getParent();

    assertThatThrownBy(() -> StateFiles.replace(inTheWay, new byte[] {1}))
        .isInstanceOf(IOException.class);

    assertThat(folder.toFile().list()).containsExactly("state");
  }

  @Test
  void aFileInPlaceOfTheFolderIsNamedAsSuch() throws IOException {
    Path file = Files.createFile(folder.resolve("plain")).resolve("state");

    IOException failure = assertThrows(IOException.class, () -> StateFiles.createIfAbsent(file));

    assertThat(FileErrors.why(failure)).isEqualTo("it is not a folder");
  }
}
