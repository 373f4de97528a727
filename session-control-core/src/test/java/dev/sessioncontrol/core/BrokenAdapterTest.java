package dev.sessioncontrol.core;

import static dev.sessioncontrol.core.FakeHarness.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.BackupShelf;
import dev.sessioncontrol.spi.HarnessAdapter;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An adapter that lacks a class is a problem of its harness alone. */
class BrokenAdapterTest {
  private final FakeHarness broken = new FakeHarness(HarnessId.CODEX);
  private final FakeHarness sound = new FakeHarness(HarnessId.GOOSE);
  private final SessionRef ref = broken.add("a");
  private final SessionRef other = sound.add("b");

  private static void lackAClass() {
    throw new NoClassDefFoundError("org/example/Missing");
  }

  private SessionControl open() {
    return FakeHarness.builder(broken, sound).build();
  }

  private void assertDeleteFailsAndSendsNothing(SessionControl control) {
    assertThat(failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.delete(ref)))
        .hasMessageContaining("org/example/Missing");
    assertThat(broken.opened).isEmpty();
    assertThat(control.delete(other).deleted()).isTrue();
  }

  @Test
  void oneThatCannotBeOpenedIsAProblemBesideTheOthersRows() {
    broken.onOpen = BrokenAdapterTest::lackAClass;

    try (SessionControl control = open()) {
      SessionPage page = control.list(SessionQuery.builder().build());

      assertThat(page.sessions()).extracting(SessionRow::ref).containsExactly(other);
      assertThat(page.problems())
          .singleElement()
          .asString()
          .startsWith("codex: ")
          .contains("org/example/Missing");
      assertThat(control.harnesses().get(0).availability(SessionVerb.DELETE).toString())
          .contains("org/example/Missing");
      assertDeleteFailsAndSendsNothing(control);
    }
  }

  @Test
  void oneThatHasNoLockKeySendsNothing() {
    broken.onLockKey = BrokenAdapterTest::lackAClass;

    try (SessionControl control = open()) {
      assertDeleteFailsAndSendsNothing(control);
    }
  }

  @Test
  void oneThatCannotSayWhatItWouldRunSendsNothing() {
    broken.onRan = BrokenAdapterTest::lackAClass;

    try (SessionControl control = open()) {
      assertDeleteFailsAndSendsNothing(control);
    }
  }

  @Test
  void oneThatCannotSayWhatItRanIsStillReadBack() {
    broken.door =
        (work, deadline) -> {
          broken.onRan = BrokenAdapterTest::lackAClass;
          return work.get();
        };

    try (SessionControl control = open()) {
      assertThat(control.delete(ref).ran()).isEqualTo("CLI delete");
    }
  }

  @Test
  void aProviderThatCannotBeLoadedIsNamed(@TempDir Path jar) throws IOException {
    try (URLClassLoader loader =
            offering(jar, HarnessAdapter.class, "org.example.Missing", "org.example.AlsoMissing");
        SessionControl control = openThrough(loader, jar)) {
      assertThat(control.list(SessionQuery.builder().build()).problems())
          .satisfiesExactly(
              problem -> assertThat(problem.message()).contains("org.example.Missing"),
              problem -> assertThat(problem.message()).contains("org.example.AlsoMissing"));
    }
  }

  @Test
  void aHistoryModuleThatCannotBeLoadedIsNamed(@TempDir Path jar) throws IOException {
    try (URLClassLoader loader = offering(jar, BackupShelf.Provider.class, "org.example.Missing");
        SessionControl control = openThrough(loader, jar)) {
      assertThat(failure(Reason.NO_ADAPTER, Effect.NONE, control::backups))
          .hasMessageContainingAll("session-control-history", "org.example.Missing");
    }
  }

  @Test
  void aHistoryModuleThatCannotBeLoadedDoesNotHideTheNext(@TempDir Path jar) throws IOException {
    try (URLClassLoader loader =
            offering(
                jar, BackupShelf.Provider.class, "org.example.Missing", NoBackups.class.getName());
        SessionControl control = openThrough(loader, jar)) {
      assertThat(control.backups()).isEmpty();
    }
  }

  /** Has a shelf that can only be listed, and is empty. */
  public static final class NoBackups implements BackupShelf.Provider {
    @Override
    public BackupShelf at(Path folder) {
      return (BackupShelf)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {BackupShelf.class},
              (shelf, method, arguments) -> List.of());
    }
  }

  private URLClassLoader offering(Path jar, Class<?> service, String... providers)
      throws IOException {
    Path services = Files.createDirectories(jar.resolve("META-INF/services"));
    Files.write(services.resolve(service.getName()), List.of(providers));
    return new URLClassLoader(new URL[] {jar.toUri().toURL()}, getClass().getClassLoader());
  }

  private static SessionControl openThrough(ClassLoader loader, Path backups) {
    return LocalSessionControl.builder()
        .environment(Map.of())
        .classLoader(loader)
        .backupFolder(backups)
        .build();
  }
}
