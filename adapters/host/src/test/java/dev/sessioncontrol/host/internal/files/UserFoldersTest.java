package dev.sessioncontrol.host.internal.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class UserFoldersTest {
  private static Path absolute(String path) {
    return Path.of(path).toAbsolutePath();
  }

  @Test
  void onlyAnAbsoluteVariableMovesAFolder() {
    UserFolders folders =
        new UserFolders(
            Map.of(
                "HOME",
                absolute("/h").toString(),
                "XDG_STATE_HOME",
                absolute("/s").toString(),
                "XDG_DATA_HOME",
                "data",
                "XDG_CONFIG_HOME",
                " "));

    assertThat(folders.state()).contains(absolute("/s"));
    assertThat(folders.data()).contains(absolute("/h/.local/share"));
    assertThat(folders.config()).contains(absolute("/h/.config"));
  }

  @Test
  void theProfileWillDoForAHome() {
    assertThat(new UserFolders(Map.of("USERPROFILE", absolute("/p").toString())).state())
        .contains(absolute("/p/.local/state"));
  }

  @Test
  void withNoHomeThereIsNoFolder() {
    assertThat(new UserFolders(Map.of()).state()).isEmpty();
  }

  @Test
  @EnabledOnOs(OS.WINDOWS)
  void aTildeMayBeFollowedByABackslash() {
    assertThat(new UserFolders(Map.of("USERPROFILE", "C:\\Users\\me")).withHome("~\\bin\\agent"))
        .isEqualTo("C:\\Users\\me\\bin\\agent");
  }
}
