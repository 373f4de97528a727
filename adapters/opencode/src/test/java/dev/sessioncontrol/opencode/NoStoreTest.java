package dev.sessioncontrol.opencode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.support.fixtures.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NoStoreTest {
  @Test
  void aListingLoadsNoClientOfHttpOrSqlite(@TempDir Path home) throws IOException {
    assertThat(Jvm.output(Jvm.own().command(home, Listing.class, "-verbose:class")))
        .contains("KiloAdapter", "OpenCodeAdapter", "DatabaseStore", "rows: 0, problems: 0")
        .doesNotContain(" okhttp3.", " okio.", " org.sqlite.");
  }

  static final class Listing {
    private Listing() {}

    public static void main(String[] arguments) {
      Map<String, String> environment = Map.of("HOME", System.getProperty("user.home"));
      try (SessionControl control =
          LocalSessionControl.builder().environment(environment).build()) {
        SessionPage page = control.list(SessionQuery.builder().build());
        System.out.println(
            "rows: " + page.sessions().size() + ", problems: " + page.problems().size());
      }
    }
  }
}
