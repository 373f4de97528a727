package dev.sessioncontrol.idehost;

import java.io.File;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import javax.swing.ToolTipManager;

/** What an IDE does to a plugin. */
final class Host {
  /** Work that is given a newly loaded plugin. */
  interface Work {
    void run(PluginLoader plugin) throws Exception;
  }

  private Host() {}

  /**
   * Loads the plugin and the library anew in a child loader, after JDBC has been initialised, and
   * uses them on a thread whose context loader sees neither.
   */
  static WeakReference<ClassLoader> withPlugin(Work work) throws Exception {
    DriverManager.getDrivers();
    // Swing's thread and singletons keep the class loader of whoever first asks for them.
    Screen.onEventThread(
        () -> {
          Thread.currentThread().setContextClassLoader(ClassLoader.getPlatformClassLoader());
          ToolTipManager.sharedInstance();
          return null;
        });
    List<Path> classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(Path::of)
            .toList();
    try (PluginLoader loader = new PluginLoader(classPath)) {
      FutureTask<Void> task =
          new FutureTask<>(
              () -> {
                work.run(loader);
                return null;
              });
      Thread thread = new Thread(task, "host-worker");
      thread.setContextClassLoader(ClassLoader.getPlatformClassLoader());
      thread.start();
      thread.join();
      task.get();
      return new WeakReference<>(loader);
    }
  }

  /** The environment of an IDE that was started from a desktop, and worse. */
  static Map<String, String> bareEnvironment(Path home) {
    return Map.of("HOME", home.toString(), "PATH", "");
  }
}
