package dev.sessioncontrol.pi.internal;

import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Version;
import dev.sessioncontrol.support.internal.process.Children;
import dev.sessioncontrol.support.internal.process.Program;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds out which release of pi is installed. */
final class PiVersion {
  private static final int LARGEST_MANIFEST = 1024 * 1024;

  /** The launcher is {@code dist/cli.js} or {@code dist/bundle/cli.js} of its package. */
  private static final int DEEPEST_LAUNCHER = 3;

  private PiVersion() {}

  /** Prefers the npm manifest: that starts no Node, and 0.73 prints no version to a pipe. */
  static Optional<String> of(
      Program program, HarnessContext context, Children children, Deadline deadline) {
    return Stream.iterate(
            Folders.real(program.path()).getParent(), Objects::nonNull, Path::getParent)
        .limit(DEEPEST_LAUNCHER)
        .flatMap(
            folder ->
                StoreFiles.readText(folder.resolve("package.json"), LARGEST_MANIFEST).stream())
        .map(Json::parse)
        .filter(manifest -> manifest.path("name").asText().endsWith("/pi-coding-agent"))
        .findFirst()
        .flatMap(manifest -> Version.find(manifest.path("version").asText()))
        .or(
            () ->
                Version.find(
                    children.describe(
                        context, program, "--version", List.of(PiHome.HOME_VARIABLE), deadline)))
        .map(Version::toString);
  }
}
