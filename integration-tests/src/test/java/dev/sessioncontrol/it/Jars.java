package dev.sessioncontrol.it;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** The jars that this build made, and those that they need. */
final class Jars {
  private static final String UNPUBLISHED = ".*-(tests|cli)[-.].*";
  private static final String NEEDED =
      "(jackson|snakeyaml|sqlite|zstd|okhttp|okio|kotlin-stdlib|httpcore5|jspecify)-.*\\.jar";

  private Jars() {}

  static List<Path> published() {
    return onClassPath("session-control-.*\\.jar")
        .filter(jar -> !name(jar).matches(UNPUBLISHED))
        .toList();
  }

  static List<Path> withTheirLibraries() {
    return Stream.concat(published().stream(), onClassPath(NEEDED)).toList();
  }

  static String name(Path jar) {
    return jar.getFileName().toString();
  }

  /** Returns the folder of the tests' classes. */
  static Path testClasses() {
    return onClassPath("test-classes").findFirst().orElseThrow();
  }

  /** Writes a bundle of some of the files under a folder. */
  static Path writeBundle(Path jar, Path root, Stream<Path> files, Map<String, String> headers)
      throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Bundle-ManifestVersion", "2");
    headers.forEach(manifest.getMainAttributes()::putValue);
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
      for (Path file : files.toList()) {
        out.putNextEntry(new JarEntry(root.relativize(file).toString()));
        Files.copy(file, out);
      }
    }
    return jar;
  }

  private static Stream<Path> onClassPath(String name) {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(Path::of)
        .filter(entry -> name(entry).matches(name));
  }
}
