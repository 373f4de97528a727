package dev.sessioncontrol.all;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.spi.HarnessAdapter;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Most users have few of the harnesses, and must not pay for the others. */
class NothingInstalledTest {
  private static final Pattern HEAVY =
      Pattern.compile(
          "(org\\.sqlite|okhttp3|okio|kotlin|java\\.net\\.http|org\\.yaml|com\\.github\\.luben)\\..*");

  @Test
  void aListingOfAnEmptyHomeLoadsNoDatabaseOrHttpClassAndWritesNothing(@TempDir Path home)
      throws Exception {
    Set<String> loaded = ConcurrentHashMap.newKeySet();
    try (URLClassLoader fresh =
        new URLClassLoader(classPath(), ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            loaded.add(name);
            return super.loadClass(name, resolve);
          }
        }) {
      Object page =
          fresh.loadClass(Lister.class.getName()).getMethod("list", Path.class).invoke(null, home);
      assertThat(page).isEqualTo(SessionPage.builder().build().toString());
    }

    ServiceLoader.load(HarnessAdapter.class)
        .forEach(adapter -> assertThat(loaded).contains(adapter.getClass().getName()));
    assertThat(loaded).filteredOn(HEAVY.asMatchPredicate()).isEmpty();
    assertThat(home).isEmptyDirectory();
  }

  /** Runs in the fresh class loader. */
  public static final class Lister {
    private Lister() {}

    public static String list(Path home) {
      try (SessionControl control =
          LocalSessionControl.builder()
              .classLoader(Lister.class.getClassLoader())
              .environment(Map.of("HOME", home.toString(), "PATH", home.toString()))
              .build()) {
        return control
            .list(SessionQuery.builder().state(SessionQuery.State.ALL).build())
            .toString();
      }
    }
  }

  private static URL[] classPath() throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    return urls.toArray(URL[]::new);
  }
}
