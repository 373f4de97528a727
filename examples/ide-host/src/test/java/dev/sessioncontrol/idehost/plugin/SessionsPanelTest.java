package dev.sessioncontrol.idehost.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.host.internal.threads.PollingWatch;
import dev.sessioncontrol.idehost.Screen;
import dev.sessioncontrol.nativestore.NativeMessage;
import dev.sessioncontrol.nativestore.NativeStore;
import java.awt.EventQueue;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionsPanelTest {
  @TempDir Path home;
  private final Set<String> calledOnEventThread = ConcurrentHashMap.newKeySet();
  private final Background background = new Background();
  private NativeStore store;
  private SessionControl control;
  private Screen screen;

  @BeforeEach
  void open() throws Exception {
    Map<String, String> environment = Map.of("HOME", home.toString());
    store = NativeStore.atDefault(environment);
    store.save("first", "First", List.of(NativeMessage.user("<html><b>said</b>")));
    store.save("markup", "<html><h1>Loud</h1>", List.of());
    control = LocalSessionControl.builder().environment(environment).build();
    screen = new Screen(Screen.onEventThread(() -> new SessionsPanel(spy(), background).open()));
  }

  @AfterEach
  void close() {
    background.close();
    control.close();
    assertThat(calledOnEventThread).isEmpty();
  }

  @Test
  void markupStaysText() throws Exception {
    screen.select("First");

    screen.awaitText("preview", "<html><b>said</b>");
    assertThat(screen.rows()).anyMatch(row -> row.startsWith("<html><h1>Loud</h1>"));
  }

  @Test
  void aRowThatArrivesAboveTheSelectionDoesNotTakeItsPlace() throws Exception {
    screen.select("First");
    screen.click("Delete…");
    store.save("newer", "Newer", List.of());
    Screen.eventually(() -> assertThat(screen.rows()).hasSize(3));

    screen.click("Delete");

    screen.awaitText("status", "Deleted.");
    assertThat(control.list(SessionQuery.builder().build()).sessions())
        .extracting(row -> row.ref().id())
        .containsExactlyInAnyOrder("newer", "markup");
  }

  @Test
  void selectingAnotherRowWithdrawsThePlan() throws Exception {
    screen.select("First");
    screen.click("Delete…");
    Screen.eventually(() -> assertThat(screen.isEnabled("Delete")).isTrue());

    screen.select("<html>");

    assertThat(screen.isEnabled("Delete")).isFalse();
  }

  @Test
  void aFailedChangeAndABrokenStoreAreSaid() throws Exception {
    screen.select("First");
    Files.writeString(store.folder().resolve("archived"), "a file where the folder belongs");

    screen.click("Archive");
    screen.awaitText("status", "Nothing was changed.", "archived");

    Files.delete(store.folder().resolve("archived"));
    Path data = Files.createDirectories(home.resolve(".local/share/opencode"));
    Files.writeString(data.resolve("opencode.db"), "not a database ".repeat(100));
    screen.awaitText("problems", "opencode.db");
  }

  /** Returns the listener with a pace at which no test waits for the next second. */
  private static Object quick(Object listener) {
    return Proxy.newProxyInstance(
        SessionsPanelTest.class.getClassLoader(),
        new Class<?>[] {SessionListener.class, PollingWatch.Paced.class},
        (proxy, method, arguments) ->
            method.getDeclaringClass() == PollingWatch.Paced.class
                ? new PollingWatch.Pace(Duration.ofMillis(50), Duration.ofMinutes(1))
                : method.invoke(listener, arguments));
  }

  private SessionControl spy() {
    return (SessionControl)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {SessionControl.class},
            (proxy, method, arguments) -> {
              if (EventQueue.isDispatchThread()) {
                calledOnEventThread.add(method.getName());
              }
              if (method.getName().equals("watch")) {
                arguments[1] = quick(arguments[1]);
              }
              try {
                return method.invoke(control, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
