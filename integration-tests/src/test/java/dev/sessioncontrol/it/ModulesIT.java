package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.it.hosted.Plugin;
import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the published jars to their descriptors, and uses them on the module path. */
class ModulesIT {
  private static final String SERVICES = "META-INF/services/";

  static List<Path> published() {
    return Jars.published();
  }

  @ParameterizedTest
  @MethodSource("published")
  void aJarIsOneModuleAndBundleWithTheSameServicesEverywhere(Path file) throws IOException {
    ModuleDescriptor module = ModuleFinder.of(file).findAll().iterator().next().descriptor();
    try (JarFile jar = new JarFile(file.toFile())) {
      assertThat(module.isAutomatic()).isFalse();
      assertThat(jar.getManifest().getMainAttributes().getValue("Bundle-SymbolicName"))
          .isEqualTo(module.name());
      assertThat(module.packages()).allMatch(name -> name.startsWith(module.name()));
      assertThat(
              module.provides().stream()
                  .collect(
                      toMap(
                          ModuleDescriptor.Provides::service,
                          ModuleDescriptor.Provides::providers)))
          .isEqualTo(serviceFiles(jar));
    }

    Set<String> api =
        module.packages().stream()
            .filter(name -> !name.matches(".*\\.(internal.*|all)"))
            .collect(toSet());
    if (!api.isEmpty()) {
      assertThat(module.exports())
          .filteredOn(exported -> !exported.isQualified())
          .extracting(ModuleDescriptor.Exports::source)
          .containsExactlyInAnyOrderElementsOf(api);
    }
  }

  @Test
  void onlyOkHttpsSharedThreadsOutliveTheClose(@TempDir Path folder) throws Exception {
    assertThat(use(folder)).contains("threads: [OkHttp TaskRunner]");
  }

  @Test
  void noThreadDoesWhereOkHttpsInternalsAreExported(@TempDir Path folder) throws Exception {
    assertThat(
            use(
                folder,
                "--add-exports=okhttp3/okhttp3.internal.concurrent=dev.sessioncontrol.support",
                "--add-exports=okhttp3/okhttp3.internal.connection=dev.sessioncontrol.support"))
        .contains("threads: []");
  }

  /** The plugin is no module, so core stands for what it would require. The rest is bound. */
  private static List<String> use(Path folder, String... options) throws Exception {
    Stream<String> arguments =
        Stream.of(
            "--module-path",
            Jars.withTheirLibraries().stream()
                .map(Path::toString)
                .collect(joining(File.pathSeparator)),
            "--add-modules=dev.sessioncontrol.core",
            "-cp",
            Jars.testClasses().toString(),
            Plugin.class.getName());
    try (PluginHome home = new PluginHome(folder)) {
      List<String> printed = home.java(Stream.concat(Stream.of(options), arguments));
      home.assertUsed(printed);
      return printed;
    }
  }

  private static Map<String, List<String>> serviceFiles(JarFile jar) throws IOException {
    Map<String, List<String>> services = new HashMap<>();
    for (JarEntry entry : jar.stream().toList()) {
      if (entry.getName().startsWith(SERVICES) && !entry.isDirectory()) {
        services.put(
            entry.getName().substring(SERVICES.length()),
            new String(jar.getInputStream(entry).readAllBytes(), UTF_8).lines().toList());
      }
    }
    return services;
  }
}
