package dev.sessioncontrol.it;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * This checkout's build, or the latest release's, which is run in a JVM or a class loader of its
 * own.
 */
enum Build {
  TODAY,
  RELEASED;

  static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  private static final Path TEST_CLASSES = Path.of("target/test-classes").toAbsolutePath();

  Path tree() {
    return this == TODAY
        ? Path.of("..").toAbsolutePath().normalize()
        : Path.of(
            requireNonNull(System.getProperty("released"), "-Dreleased, from .ci/build-released"));
  }

  /** Returns the CLI's jar, which holds the whole library. */
  Path jar() {
    return this == TODAY
        ? Path.of(System.getProperty("cli.jar")).normalize()
        : tree().resolve("examples/cli/target/session-control.jar");
  }

  Build other() {
    return this == TODAY ? RELEASED : TODAY;
  }

  /** Returns the command of a JVM that starts quickly, and has the lab's home. */
  static List<String> java(Lab lab, String... arguments) {
    List<String> words =
        new ArrayList<>(
            List.of(
                JAVA.toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Duser.home=" + lab.home));
    words.addAll(List.of(arguments));
    return words;
  }

  List<String> cli(Lab lab, String... arguments) {
    List<String> words = java(lab, "-jar", jar().toString(), "--json");
    words.addAll(List.of(arguments));
    return words;
  }

  /** Returns the command that runs {@link NativeStoreUser} on this build's library. */
  List<String> nativeStoreUser(Lab lab, String job) {

    return java(
        lab,
        "-cp",
        jar() + File.pathSeparator + TEST_CLASSES,
        NativeStoreUser.class.getName(),
        job);
  }

  /**
   * Returns a loader of this build's library and {@link NativeStoreUser}, which shares only the
   * JDK.
   */
  URLClassLoader loader() throws IOException {
    return new URLClassLoader(
        new URL[] {jar().toUri().toURL(), TEST_CLASSES.toUri().toURL()},
        ClassLoader.getPlatformClassLoader());
  }

  Lab.Run run(Lab lab, String... arguments) throws IOException, InterruptedException {
    return run(lab, cli(lab, arguments));
  }

  static Lab.Run run(Lab lab, List<String> command) throws IOException, InterruptedException {
    return lab.run(Path.of(command.get(0)), command.stream().skip(1).toArray(String[]::new));
  }

  /** Runs a command that must succeed, and returns its one line. */
  JsonNode json(Lab lab, String... arguments) throws IOException, InterruptedException {
    return run(lab, arguments).succeeded().json();
  }
}
