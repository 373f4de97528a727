package dev.sessioncontrol.it;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Reads a folder in which a program may be at work. {@link Files#walk} fails when a file goes
 * between being listed and being looked at, as a lock or a database's journal does at any time.
 */
final class LiveFolder {
  private LiveFolder() {}

  /** Returns the folder, which must exist, and everything under it, in order. */
  static List<Path> entries(Path folder) throws IOException {
    List<Path> entries = new ArrayList<>();
    Files.walkFileTree(
        folder,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path entry, BasicFileAttributes attributes) {
            return visitFile(entry, attributes);
          }

          @Override
          public FileVisitResult visitFile(Path entry, BasicFileAttributes attributes) {
            entries.add(entry);
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path entry, IOException e) throws IOException {
            if (e instanceof NoSuchFileException && !entry.equals(folder)) {
              return FileVisitResult.CONTINUE;
            }
            throw e;
          }
        });
    return entries.stream().sorted().toList();
  }

  static List<Path> files(Path folder) throws IOException {
    return entries(folder).stream().filter(Files::isRegularFile).toList();
  }

  /** Returns the files under a folder with their content, each byte as one character. */
  static Map<Path, String> contents(Path folder) throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    for (Path file : files(folder)) {
      contentOf(file).ifPresent(content -> contents.put(file, content));
    }
    return contents;
  }

  /** Returns the files under a folder that have any of these ASCII texts. */
  static List<Path> filesHolding(Path folder, String... texts) throws IOException {
    List<Path> found = new ArrayList<>();
    for (Path file : files(folder)) {
      if (contentOf(file)
          .filter(content -> Stream.of(texts).anyMatch(content::contains))
          .isPresent()) {
        found.add(file);
      }
    }
    return found;
  }

  /** Dates the folder and everything under it. */
  static void setModified(Path folder, Instant time) throws IOException {
    for (Path entry : entries(folder)) {
      try {
        Files.setLastModifiedTime(entry, FileTime.from(time));
      } catch (NoSuchFileException gone) {
        // It needs no date.
      }
    }
  }

  /** Returns nothing for a file that is not there. */
  static Optional<String> contentOf(Path file) throws IOException {
    try {
      return Optional.of(Files.readString(file, StandardCharsets.ISO_8859_1));
    } catch (NoSuchFileException gone) {
      return Optional.empty();
    }
  }
}
