package dev.sessioncontrol.host.internal.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ScratchHomeTest {
  @TempDir Path store;

  @Test
  @DisabledOnOs(
      value = OS.WINDOWS,
      disabledReason = "Wine makes no symbolic link, and Windows needs a privilege for one")
  void neitherWritesNorRemovesThroughALink() throws IOException {
    Path kept = Files.writeString(store.resolve("kept"), "text");
    Path folder;
    try (ScratchHome home = ScratchHome.create()) {
      folder = home.folder();
      home.write("own/kept", "other text");
      home.link("a/link", folder.resolve("own"));
      home.link("a/link", store);

      assertThat(folder.resolve("a/link/kept")).hasContent("text");
      assertThatThrownBy(() -> home.write("a/link/new", ""))
          .isInstanceOf(IllegalArgumentException.class);
    }
    assertThat(folder).doesNotExist();
    assertThat(store.toFile().listFiles()).containsExactly(kept.toFile());
  }
}
