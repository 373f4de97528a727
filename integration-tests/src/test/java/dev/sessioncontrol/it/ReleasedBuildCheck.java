package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Shows that each side of the other checks runs its own code. Both may have one version number, so
 * a Maven repository could hand either the other's jars.
 */
class ReleasedBuildCheck {
  @Test
  void theReleasedBuildIsOfTheBaseline() throws IOException {
    assertThat(Files.readAllLines(Build.TODAY.tree().resolve(".ci/api-baseline")))
        .contains(Build.RELEASED.tree().getFileName().toString());
  }

  @ParameterizedTest
  @EnumSource
  void aCliHoldsOnlyClassesThatWereCompiledInItsOwnTree(Build build) throws IOException {
    List<Path> compiled;
    try (Stream<Path> folders =
        Files.find(build.tree(), 4, (path, attributes) -> path.endsWith("target/classes"))) {
      compiled = folders.toList();
    }
    try (ZipFile jar = new ZipFile(build.jar().toFile())) {
      List<? extends ZipEntry> ours =
          Collections.list(jar.entries()).stream()
              .filter(entry -> entry.getName().matches("dev/sessioncontrol/.*\\.class"))
              .toList();
      assertThat(ours).isNotEmpty();
      for (ZipEntry entry : ours) {
        assertThat(
                compiled.stream()
                    .map(folder -> folder.resolve(entry.getName()))
                    .filter(Files::exists))
            .as(entry.getName())
            .singleElement()
            .satisfies(
                file ->
                    assertThat(file).hasBinaryContent(jar.getInputStream(entry).readAllBytes()));
      }
    }
  }

  /** The released adapter's own tests are given this class path too. */
  @Test
  void theTestsRunOnThisCheckoutsModules() {
    assertThat(
            Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(Path::of))
        .filteredOn(entry -> entry.getFileName().toString().startsWith("session-control-"))
        .isNotEmpty()
        .allMatch(entry -> entry.startsWith(Build.TODAY.tree()))
        .noneMatch(entry -> entry.startsWith(Build.RELEASED.tree()));
  }
}
