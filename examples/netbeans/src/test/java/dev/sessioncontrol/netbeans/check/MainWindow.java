package dev.sessioncontrol.netbeans.check;

import static dev.sessioncontrol.idehost.Screen.onEventThread;

import java.awt.Robot;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.swing.JFrame;
import javax.swing.JMenu;
import javax.swing.JMenuItem;
import javax.swing.MenuElement;
import javax.swing.MenuSelectionManager;
import org.openide.windows.TopComponent;
import org.openide.windows.WindowManager;

/** The platform's main window, as a person sees it. */
final class MainWindow {
  private MainWindow() {}

  /** Opens the Window menu, which the platform fills only then, and looks for an item. */
  static Optional<JMenuItem> inWindowMenu(String label) throws Exception {
    return onEventThread(
        () -> {
          Optional<JMenuItem> menu = item(frame().getJMenuBar(), "Window");
          menu.ifPresent(found -> found.doClick(0));
          Optional<JMenuItem> item =
              menu.flatMap(found -> item(((JMenu) found).getPopupMenu(), label));
          MenuSelectionManager.defaultManager().clearSelectedPath();
          return item;
        });
  }

  static Optional<TopComponent> opened(String title) throws Exception {
    return onEventThread(
        () ->
            TopComponent.getRegistry().getOpened().stream()
                .filter(window -> title.equals(window.getName()))
                .findFirst());
  }

  static void resize(int width, int height) throws Exception {
    onEventThread(
        () -> {
          frame().setBounds(0, 0, width, height);
          return null;
        });
  }

  /** Closes the other windows first, since they show paths of this machine. */
  static void photograph(String title, Path png) throws Exception {
    onEventThread(
        () -> {
          List.copyOf(TopComponent.getRegistry().getOpened()).stream()
              .filter(window -> !title.equals(window.getName()))
              .forEach(TopComponent::close);
          return null;
        });
    Robot robot = new Robot();
    robot.waitForIdle();
    ImageIO.write(
        robot.createScreenCapture(onEventThread(() -> frame().getBounds())), "png", png.toFile());
  }

  private static Optional<JMenuItem> item(MenuElement parent, String label) {
    return Stream.of(parent.getSubElements())
        .filter(JMenuItem.class::isInstance)
        .map(JMenuItem.class::cast)
        .filter(item -> label.equals(item.getText()))
        .findFirst();
  }

  private static JFrame frame() {
    return (JFrame) WindowManager.getDefault().getMainWindow();
  }
}
