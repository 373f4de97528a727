package dev.sessioncontrol.support.internal.process;

import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What is needed of Node.js, which several harnesses are written for. */
public final class Node {
  private static final int LARGEST_MANIFEST = 1024 * 1024;

  /** A launcher lies as deep in its package as {@code dist/bundle/cli.js}. */
  private static final int DEEPEST_LAUNCHER = 3;

  private Node() {}

  public static Program locate(HarnessContext context) {
    return Program.tool(context.environment(), "node", Optional.empty());
  }

  /** Returns the version of the package that a launcher is part of, without starting it. */
  public static Optional<Version> packageVersion(Program launcher, Predicate<String> isName) {
    return Stream.iterate(
            Folders.real(launcher.path()).getParent(), Objects::nonNull, Path::getParent)
        .limit(DEEPEST_LAUNCHER)
        .map(folder -> folder.resolve("package.json"))
        .filter(Files::isReadable)
        .map(file -> StoreFiles.readJson(file, LARGEST_MANIFEST))
        .filter(manifest -> isName.test(manifest.path("name").asText()))
        .findFirst()
        .flatMap(manifest -> Version.find(manifest.path("version").asText()));
  }

  /** Returns the error that ended a script. Node prints a line of source first, however long. */
  public static String error(String stderr) {
    return Text.excerpt(
        stderr.lines().filter(line -> line.matches("\\w*Error\\b.*")).findFirst().orElse(stderr));
  }
}
