package dev.sessioncontrol.idehost.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;

/** One life of a control, inside the plugin's class loader. What it starts is left to the close. */
public final class Round implements Consumer<Path> {
  @Override
  public void accept(Path home) {
    try (SessionControl control = builder(home).build()) {
      CountDownLatch watched = new CountDownLatch(1);
      control.watch(of(HarnessId.OPENCODE), SessionListener.of(page -> watched.countDown()));
      SessionRef inSqlite = control.list(of(HarnessId.OPENCODE)).sessions().get(0).ref();
      assertThat(control.transcript(inSqlite).messages()).hasSize(2);
      SessionRef thread = control.list(of(HarnessId.CODEX)).sessions().get(0).ref();
      assertThatThrownBy(() -> control.rename(thread, "new")).hasMessageContaining("not today");
      assertThat(ProcessHandle.current().children()).as("the warm app-server").hasSize(1);
      watched.await();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    listFromServer(home, HarnessId.OPENCODE, "http");
  }

  static void listFromServer(Path home, HarnessId harness, String scheme) {
    try (SessionControl control =
        builder(home)
            .endpoint(
                harness,
                URI.create(scheme + "://127.0.0.1:" + Files.readString(home.resolve("port"))))
            .credentials(harness, Credentials.bearer("made-up"))
            .build()) {
      assertThat(control.list(of(harness)).problems()).isEmpty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static LocalSessionControl.Builder builder(Path home) {
    return LocalSessionControl.builder()
        .environment(Map.of("HOME", home.toString(), "PATH", ""))
        .program(HarnessId.CODEX, home.resolve("codex"));
  }

  private static SessionQuery of(HarnessId harness) {
    return SessionQuery.builder().harnesses(harness).build();
  }
}
