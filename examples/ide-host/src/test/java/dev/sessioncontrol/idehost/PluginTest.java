package dev.sessioncontrol.idehost;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionControl;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginTest {
  @TempDir Path home;

  @Test
  void thePanelWorksAsAPluginAndCanBeUnloaded() throws Exception {
    WeakReference<ClassLoader> loader =
        Host.withPlugin(
            plugin -> {
              assertThat(plugin.loadClass(SessionControl.class.getName()))
                  .isNotSameAs(SessionControl.class);
              plugin.run("DemoHome", home);
              ToolWindow window = plugin.newToolWindow();
              window.start(Host.bareEnvironment(home));
              try {
                use(new Screen(Screen.onEventThread(window::createView)));
              } finally {
                window.dispose();
              }
            });

    Leftovers.assertCollected(loader);
  }

  private void use(Screen screen) throws Exception {
    Screen.eventually(() -> assertThat(screen.rows()).hasSize(7));
    assertThat(screen.rows())
        .extracting(row -> row.substring(row.lastIndexOf(' ') + 1))
        .containsExactly(
            "codex", "supercode", "opencode", "supercode", "opencode", "codex", "supercode");

    screen.type("search", "every ORDER");
    screen.awaitText("found", "Found in 1 conversation.");
    assertThat(screen.rows()).singleElement().asString().contains("It scans  | [every order]");
    screen.type("search", "");

    // This one is in SQLite, and its program is not on the PATH.
    screen.select("Index the orders table");
    screen.awaitText("preview", "You", "takes four seconds", "Agent", "It scans every order");
    Screen.eventually(() -> assertThat(screen.toolTip("Archive")).contains("not on the PATH"));
    assertThat(screen.isEnabled("Archive")).isFalse();

    screen.select("Flaky retry test");
    screen.click("Trash…");
    screen.click("Trash");
    screen.awaitText("status", "Trashed.");
    assertThat(home.resolve(".local/share/session-control/backups"))
        .as("the demo's backups stay in its home")
        .isDirectoryContaining("glob:**.zip");
    screen.click("Backups");
    screen.select("Flaky retry test");
    screen.click("Restore");
    screen.awaitText("status", "Restored.");
    screen.click("Conversations");

    screen.select("Sketch the invoice export");
    screen.click("Archive");
    screen.awaitText("status", "Archived. Read back:");
    Screen.eventually(() -> assertThat(screen.isEnabled("Unarchive")).isTrue());
    assertThat(screen.toolTip("Archive")).contains("archived already");

    screen.click("Delete…");
    screen.awaitText("plan", "supercode store delete", "cannot be undone");
    screen.click("Delete");
    screen.awaitText("status", "Deleted. Read back:");
    Screen.eventually(() -> assertThat(screen.rows()).hasSize(6));
    assertThat(screen.isEnabled("Delete…")).as("no other row took over the selection").isFalse();
    assertThat(home.resolve(".config/supercode/sessions/archived")).isEmptyDirectory();
  }
}
