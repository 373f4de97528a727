package dev.sessioncontrol.host.internal.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

@DisabledOnOs(OS.WINDOWS)
class UserFoldersTest {
  @Test
  void onlyAnAbsoluteVariableMovesAFolder() {
    UserFolders folders =
        new UserFolders(
            Map.of(
                "HOME",
                "/h",
                "XDG_STATE_HOME",
                "/s",
                "XDG_DATA_HOME",
                "data",
                "XDG_CONFIG_HOME",
                " "));

    assertThat(folders.state()).contains(Path.of("/s"));
    assertThat(folders.data()).contains(Path.of("/h/.local/share"));
    assertThat(folders.config()).contains(Path.of("/h/.config"));
  }

  @Test
  void theProfileWillDoForAHome() {
    assertThat(new UserFolders(Map.of("USERPROFILE", "/p")).state())
        .contains(Path.of("/p/.local/state"));
  }

  @Test
  void withNoHomeThereIsNoFolder() {
    assertThat(new UserFolders(Map.of()).state()).isEmpty();
  }
}
