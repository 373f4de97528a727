package dev.sessioncontrol.support.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class FileMemoTest {
  private static final FileTime TIME = FileTime.fromMillis(1_000_000);

  @TempDir Path folder;
  private final FileMemo<Integer> memo = new FileMemo<>();
  private int reads;

  @Test
  void readsAgainOnlyWhenTheSizeOrTheTimeChanges() throws IOException {
    Path file = write("file", "one");
    assertThat(List.of(get(file), get(file))).containsExactly(1, 1);

    assertThat(get(write("file", "longer"))).isEqualTo(2);
    assertThat(get(Files.setLastModifiedTime(file, FileTime.fromMillis(5_000)))).isEqualTo(3);
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "the JDK gives a file no key there")
  void readsAgainWhenALookalikeTakesTheFilesPlace() throws IOException {
    Path file = write("file", "one");
    assertThat(get(file)).isEqualTo(1);

    Files.move(write("other", "ONE"), file, StandardCopyOption.REPLACE_EXISTING);

    assertThat(get(file)).isEqualTo(2);
  }

  @Test
  void aFailedReadIsNotRemembered() throws IOException {
    Path file = write("file", "one");
    assertThatThrownBy(() -> memo.get(file, stat(file), path -> Integer.valueOf("damaged")))
        .isInstanceOf(NumberFormatException.class);
    assertThat(get(file)).isEqualTo(1);
  }

  @Test
  void aScanOfMoreFilesThanFitMissesLittleMoreThanTheSurplus() {
    FileMemo<Integer> small = new FileMemo<>(1_000);
    scan(small, 0, 1_050);

    assertThat(scan(small, 0, 1_050)).isBetween(50, 60);
    assertThat(scan(small, 0, 1_050)).isBetween(50, 60);
  }

  @Test
  void aFullMemoComesToHoldTheFilesThatAreWantedNow() {
    FileMemo<Integer> small = new FileMemo<>(100);
    scan(small, 0, 100);
    for (int round = 0; round < 200; round++) {
      scan(small, 100, 110);
    }

    assertThat(scan(small, 100, 110)).isZero();
  }

  /** Returns how many of the files had to be read. */
  private int scan(FileMemo<Integer> small, int from, int to) {
    BasicFileAttributes same = stat(folder);
    reads = 0;
    for (int i = from; i < to; i++) {
      small.get(folder.resolve("f" + i), same, path -> ++reads);
    }
    return reads;
  }

  private Path write(String name, String text) throws IOException {
    return Files.setLastModifiedTime(Files.writeString(folder.resolve(name), text), TIME);
  }

  private int get(Path file) {
    return memo.get(file, stat(file), path -> ++reads);
  }

  private static BasicFileAttributes stat(Path file) {
    return StoreFiles.stat(file).orElseThrow();
  }
}
