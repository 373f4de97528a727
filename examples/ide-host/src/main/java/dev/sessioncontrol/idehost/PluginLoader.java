package dev.sessioncontrol.idehost;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Loads a plugin from its own jars. Of the host, it sees the JDK and {@link ToolWindow}. */
final class PluginLoader extends URLClassLoader {
  private static final String PACKAGE = "dev.sessioncontrol.idehost.plugin.";

  PluginLoader(List<Path> classPath) throws IOException {
    super("plugin", urls(classPath), ClassLoader.getPlatformClassLoader());
  }

  ToolWindow newToolWindow() throws ReflectiveOperationException {
    return (ToolWindow) instantiate("SessionsPlugin");
  }

  /** Runs a class of the plugin that works on a home folder. */
  @SuppressWarnings("unchecked")
  void run(String name, Path home) throws ReflectiveOperationException {
    ((Consumer<Path>) instantiate(name)).accept(home);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    return name.equals(ToolWindow.class.getName()) ? ToolWindow.class : super.findClass(name);
  }

  private Object instantiate(String name) throws ReflectiveOperationException {
    return loadClass(PACKAGE + name).getConstructor().newInstance();
  }

  private static URL[] urls(List<Path> classPath) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path entry : classPath) {
      urls.add(entry.toUri().toURL());
    }
    return urls.toArray(URL[]::new);
  }
}
