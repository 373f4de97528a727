package dev.sessioncontrol.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UserHomeTest {
  private static final Path HOME = Path.of("home").toAbsolutePath();
  private static final Path PROFILE = Path.of("profile").toAbsolutePath();
  private static final Map<String, String> BOTH =
      Map.of("HOME", HOME.toString(), "USERPROFILE", PROFILE.toString());

  @Test
  void theProfileWinsOnWindowsAlone() {
    assertThat(new Environment(BOTH, /* windows= */ true).userHome()).contains(PROFILE);
    assertThat(new Environment(BOTH, /* windows= */ false).userHome()).contains(HOME);
  }

  @Test
  void whatGoesByHomeOnEverySystemStaysThere() {
    assertThat(new Environment(BOTH, /* windows= */ true).shellHome()).contains(HOME);
  }

  @Test
  void eitherVariableWillDoOnWindowsInAnyCase() {
    Environment profile =
        new Environment(Map.of("UserProfile", PROFILE.toString()), /* windows= */ true);
    Environment home =
        new Environment(Map.of("Home", HOME.toString(), "USERPROFILE", " "), /* windows= */ true);

    assertThat(profile.shellHome()).contains(PROFILE);
    assertThat(home.userHome()).contains(HOME);
  }

  @Test
  void aBackslashEndsATildeOnlyWhereItSeparatesNames() {
    assertThat(Tilde.belowHome("~\\a\\b", '\\')).contains("a\\b");
    assertThat(Tilde.belowHome("~/a", '\\')).contains("a");
    assertThat(Tilde.belowHome("~/a", '/')).contains("a");
    assertThat(Tilde.belowHome("~\\a", '/')).isEmpty();
    assertThat(Tilde.belowHome("~other\\a", '\\')).isEmpty();
  }
}
