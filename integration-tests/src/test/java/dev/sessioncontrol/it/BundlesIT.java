package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.it.hosted.OsgiHost;
import dev.sessioncontrol.it.hosted.Plugin;
import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads, uses and unloads the published jars, each as a bundle, in the real Felix and Equinox. */
@ParameterizedClass
@ValueSource(strings = {"org.apache.felix.framework", "org.eclipse.osgi"})
class BundlesIT {
  private static final Path OSGI = Path.of(System.getProperty("osgi.jars"));

  @Parameter private String framework;
  @TempDir private Path folder;
  @AutoClose private PluginHome home;

  @BeforeEach
  void install() throws IOException {
    home = new PluginHome(folder);
  }

  @Test
  void createFindsTheAdaptersAndCloseLeavesNothing() throws Exception {
    List<String> printed = runWith(".*");

    home.assertUsed(printed);
    assertThat(printed).contains("threads: []", "all resolve: true", "unloaded: true");
  }

  @Test
  void anAdapterThatDoesNotResolveIsAProblem() throws Exception {
    assertThat(runWith("(?!jackson-dataformat-yaml).*"))
        .contains("listed: 2")
        .filteredOn(line -> line.startsWith("problem"))
        .singleElement()
        .asString()
        .contains("the bundle dev.sessioncontrol.copilot does not resolve");
  }

  @Test
  void aControlWithNoAdapterSaysSo() throws Exception {
    assertThat(runWith("session-control-(api|host|core|json|history)-.*|jackson-core-.*"))
        .anyMatch(line -> line.startsWith("NO_ADAPTER: No adapter is loaded"));
  }

  private List<String> runWith(String jarNames) throws Exception {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-cp",
                OSGI.resolve(framework + ".jar") + File.pathSeparator + Jars.testClasses(),
                OsgiHost.class.getName(),
                folder.resolve("framework").toString(),
                Plugin.class.getName(),
                plugin().toString()));
    for (Path jar : Jars.withTheirLibraries()) {
      if (Jars.name(jar).matches(jarNames)) {
        arguments.add(asBundle(jar).toString());
      }
    }
    return home.java(arguments.stream());
  }

  private Path plugin() throws IOException {
    Path root = Jars.testClasses();
    return Jars.writeBundle(
        folder.resolve("plugin.jar"),
        root,
        Stream.of(root.resolve(Plugin.class.getName().replace('.', '/') + ".class")),
        Map.of(
            "Bundle-SymbolicName",
            "dev.sessioncontrol.it.plugin",
            "Import-Package",
            "dev.sessioncontrol,dev.sessioncontrol.core,dev.sessioncontrol.history"));
  }

  /** Two of the libraries are no bundles. Kotlin has one of its own, and HttpCore is wrapped. */
  private Path asBundle(Path jar) throws IOException {
    if (Jars.name(jar).startsWith("kotlin-stdlib")) {
      return OSGI.resolve("kotlin-osgi-bundle.jar");
    }
    if (!Jars.name(jar).startsWith("httpcore5")) {
      return jar;
    }
    ModuleDescriptor module = ModuleFinder.of(jar).findAll().iterator().next().descriptor();
    try (FileSystem zip = FileSystems.newFileSystem(jar);
        Stream<Path> files = Files.walk(zip.getPath("/org"))) {
      return Jars.writeBundle(
          folder.resolve("httpcore5.jar"),
          zip.getPath("/"),
          files.filter(Files::isRegularFile),
          Map.of(
              "Bundle-SymbolicName",
              module.name(),
              "Export-Package",
              String.join(",", module.packages())));
    }
  }
}
