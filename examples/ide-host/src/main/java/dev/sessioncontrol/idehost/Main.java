package dev.sessioncontrol.idehost;

import com.formdev.flatlaf.FlatDarkLaf;
import java.awt.EventQueue;
import java.awt.GraphicsEnvironment;
import java.awt.event.WindowAdapter;
import java.awt.event.WindowEvent;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import javax.swing.JFrame;
import javax.swing.UIManager;
import javax.swing.WindowConstants;

/** Stands in for an IDE: one window, and one plugin whose jars are not on the class path. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws Exception {
    boolean demo = List.of(args).equals(List.of("--demo"));
    if (!demo && args.length > 0) {
      System.err.println("Usage: java -jar ide-host.jar [--demo]");
      System.exit(2);
    }
    if (GraphicsEnvironment.isHeadless()) {
      System.err.println("There is no display to open a window on.");
      System.exit(1);
    }
    // An IDE has looked for JDBC drivers long before it loads a plugin.
    DriverManager.getDrivers();
    try (PluginLoader loader = new PluginLoader(pluginJars())) {
      if (demo) {
        showDemo(loader);
      } else {
        show(loader.newToolWindow(), System.getenv());
      }
    }
  }

  private static void showDemo(PluginLoader loader) throws Exception {
    Path home = Files.createTempDirectory("ide-host-demo");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(home)));
    loader.run("DemoHome", home);
    show(loader.newToolWindow(), Map.of("HOME", home.toString(), "PATH", ""));
  }

  private static void remove(Path folder) {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      System.err.println("Could not remove " + folder + ": " + e);
    }
  }

  /** Returns when the window has been closed. */
  private static void show(ToolWindow plugin, Map<String, String> environment) throws Exception {
    CountDownLatch closed = new CountDownLatch(1);
    plugin.start(environment);
    try {
      EventQueue.invokeAndWait(() -> openFrame(plugin, closed));
      closed.await();
    } finally {
      plugin.dispose();
    }
  }

  private static void openFrame(ToolWindow plugin, CountDownLatch closed) {
    // Swing would otherwise ask the plugin's loader for the look of the plugin's components.
    UIManager.put("ClassLoader", Main.class.getClassLoader());
    FlatDarkLaf.setup();
    JFrame frame = new JFrame("Agent sessions");
    frame.setDefaultCloseOperation(WindowConstants.DISPOSE_ON_CLOSE);
    frame.addWindowListener(
        new WindowAdapter() {
          @Override
          public void windowClosed(WindowEvent event) {
            closed.countDown();
          }
        });
    frame.add(plugin.createView());
    frame.setSize(940, 520);
    frame.setLocationRelativeTo(null);
    frame.setVisible(true);
  }

  private static List<Path> pluginJars() throws IOException, URISyntaxException {
    Path own = Path.of(Main.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (Stream<Path> jars = Files.list(own.resolveSibling("plugin"))) {
      return Stream.concat(Stream.of(own), jars.sorted()).toList();
    }
  }
}
