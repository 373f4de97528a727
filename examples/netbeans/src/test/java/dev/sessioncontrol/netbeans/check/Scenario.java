package dev.sessioncontrol.netbeans.check;

import static dev.sessioncontrol.idehost.Screen.eventually;
import static dev.sessioncontrol.idehost.Screen.onEventThread;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.idehost.Screen;
import java.awt.EventQueue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import javax.swing.JMenuItem;
import org.openide.windows.TopComponent;

/**
 * What a user does with the module, over two starts of the platform.
 *
 * <p>It does not ask that the module's class loader is collected. The platform keeps that in its
 * event queue, its menus and the tasks that it has scheduled.
 */
final class Scenario {
  private static final String TITLE = "Agent Sessions";
  private static final String CONVERSATION = "Flaky retry test in PaymentClient";

  private final Path home;
  private final List<String> exceptions = new CopyOnWriteArrayList<>();

  Scenario(Path home) {
    this.home = home;
    collectLoggedExceptions();
  }

  /** Installs, uses, disables and enables the module, and leaves its window open. */
  void firstStart(Path nbm, String picture) throws Exception {
    MainWindow.resize(1040, 660);
    assertThat(MainWindow.inWindowMenu(TITLE)).isEmpty();

    PluginManager.install(nbm);
    eventually(() -> assertThat(PluginManager.isEnabled()).as("installed and enabled").isTrue());
    eventually(() -> assertThat(ourThreads()).as("threads before the window is opened").hasSize(0));
    writeDemoHome();
    openFromMenu();
    searchTrashAndRestore(picture);
    disable();

    PluginManager.enable();
    openFromMenu();
    searchTrashAndRestore("");
    assertThat(exceptions).as("exceptions that the platform logged").isEmpty();
  }

  /** Finds the window open again, which the menu then brings up in place of a second one. */
  void secondStart() throws Exception {
    TopComponent reopened = (TopComponent) awaitPanel().root();
    EventQueue.invokeAndWait(reopened::close);
    openFromMenu();
    assertThat(awaitPanel().root()).isSameAs(reopened);
    searchTrashAndRestore("");
    disable();
    assertThat(exceptions).as("exceptions that the platform logged").isEmpty();
  }

  private static void openFromMenu() throws Exception {
    eventually(() -> assertThat(MainWindow.inWindowMenu(TITLE)).isPresent());
    JMenuItem item = MainWindow.inWindowMenu(TITLE).orElseThrow();
    EventQueue.invokeAndWait(() -> item.doClick(0));
  }

  private static Screen awaitPanel() throws Exception {
    eventually(() -> assertThat(MainWindow.opened(TITLE)).isPresent());
    TopComponent window = MainWindow.opened(TITLE).orElseThrow();
    eventually(() -> assertThat(onEventThread(window::getComponents)).isNotEmpty());
    assertThat(onEventThread(window::isShowing)).isTrue();
    Screen screen = new Screen(window);
    eventually(() -> assertThat(screen.rows()).hasSize(7));
    return screen;
  }

  private void searchTrashAndRestore(String picture) throws Exception {
    Screen screen = awaitPanel();
    Path log = storedWith("retriesOnTimeout");
    String stored = Files.readString(log);

    screen.type("search", "retry");
    screen.awaitText("found", "Found in 4 conversations.");
    assertThat(screen.rows()).hasSize(4).allMatch(row -> row.contains("[retry]"));
    // This one is in SQLite, whose native library has to load in each new class loader.
    screen.select("Index the orders table");
    screen.awaitText("preview", "It scans every order");
    screen.select(CONVERSATION);
    screen.awaitText("preview", "It passed 500 runs in a row.");
    screen.click("Trash…");
    screen.awaitText("plan", "it can be restored");
    if (!picture.isEmpty()) {
      MainWindow.photograph(TITLE, Path.of(picture));
    }
    screen.click("Trash");
    screen.awaitText("status", "Trashed. Read back:");
    assertThat(log).doesNotExist();
    assertThat(home.resolve(".local/share/session-control/backups"))
        .isDirectoryContaining("glob:**.zip");
    screen.type("search", "");
    eventually(() -> assertThat(screen.rows()).hasSize(6));

    screen.click("Backups");
    screen.select(CONVERSATION);
    screen.awaitText("backup", "It passed 500 runs in a row.");
    screen.click("Restore");
    screen.awaitText("status", "Restored. Read back:");
    assertThat(log).hasContent(stored);
    screen.click("Conversations");
    eventually(() -> assertThat(screen.rows()).hasSize(7));
  }

  private static void disable() throws Exception {
    assertThat(ourThreads()).as("threads while the window is open").isNotEmpty();

    PluginManager.disable();

    eventually(() -> assertThat(PluginManager.isEnabled()).as("still enabled").isFalse());
    eventually(
        () -> assertThat(ourThreads()).as("threads after the module is disabled").hasSize(0));
    assertThat(MainWindow.opened(TITLE)).isEmpty();
    eventually(() -> assertThat(MainWindow.inWindowMenu(TITLE)).isEmpty());
  }

  /** The platform starts threads as it likes, so ours are told by their names and their code. */
  private static List<String> ourThreads() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(thread -> thread.getKey() != Thread.currentThread() && isOurs(thread))
        .map(thread -> thread.getKey().getName())
        .toList();
  }

  private static boolean isOurs(Map.Entry<Thread, StackTraceElement[]> thread) {
    return thread.getKey().getName().matches("(session|OkHttp|Okio|FileSystemWatch).*")
        || Stream.of(thread.getValue())
            .anyMatch(frame -> frame.getClassName().startsWith("dev.sessioncontrol."));
  }

  /** Runs on a thread that ends, since Jackson leaves a buffer with the thread that calls it. */
  @SuppressWarnings("unchecked")
  private void writeDemoHome() throws Exception {
    Consumer<Path> demo =
        (Consumer<Path>) PluginManager.create("dev.sessioncontrol.idehost.plugin.DemoHome");
    Thread thread = new Thread(() -> demo.accept(home));
    thread.start();
    thread.join();
  }

  private Path storedWith(String text) throws IOException {
    try (Stream<Path> files = Files.list(home.resolve(".config/supercode/sessions"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".jsonl")).toList()) {
        if (Files.readString(file).contains(text)) {
          return file;
        }
      }
    }
    throw new AssertionError("No conversation of the demo says " + text);
  }

  /** These are what an IDE shows its user as an "Unexpected Exception". */
  private void collectLoggedExceptions() {
    Logger.getLogger("")
        .addHandler(
            new Handler() {
              @Override
              public void publish(LogRecord entry) {
                if (entry.getThrown() != null
                    && entry.getLevel().intValue() >= Level.WARNING.intValue()) {
                  exceptions.add(entry.getThrown().toString());
                }
              }

              @Override
              public void flush() {}

              @Override
              public void close() {}
            });
  }
}
