package dev.sessioncontrol.support.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Looks at files, and tells "absent" from "cannot be read" as {@code Files.exists} does not. */
public final class StoreFiles {
  private static final int LARGEST_SETTINGS = 4 * 1024 * 1024;

  private StoreFiles() {}

  /** Returns a file's attributes, or nothing if it is certainly absent. */
  public static Optional<BasicFileAttributes> stat(Path file, LinkOption... options) {
    try {
      return Optional.of(attributes(file, options));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }

  /** Returns whether there is anything at the path, be it a broken link. */
  public static boolean exists(Path file) {
    return stat(file, LinkOption.NOFOLLOW_LINKS).isPresent();
  }

  /** Returns what a folder holds; nothing if it is absent. */
  public static List<Path> entries(Path folder) {
    return entries(folder, entry -> true);
  }

  /** Returns the few wanted entries of a folder that may have very many. */
  public static List<Path> entries(Path folder, Predicate<Path> isWanted) {
    List<Path> entries = new ArrayList<>();
    forEachEntry(
        folder,
        entry -> {
          if (isWanted.test(entry)) {
            entries.add(entry);
          }
        });
    return entries;
  }

  /** Visits what a folder holds, and keeps none of it. */
  public static void forEachEntry(Path folder, Consumer<Path> visitor) {
    try (DirectoryStream<Path> stream = openFolder(folder)) {
      stream.forEach(visitor);
    } catch (NoSuchFileException absent) {
      // It holds nothing.
    } catch (IOException e) {
      throw StoreErrors.unreadable(folder, e);
    } catch (DirectoryIteratorException e) {
      throw StoreErrors.unreadable(folder, requireNonNull(e.getCause()));
    }
  }

  /** Returns the regular files in a folder and below it, sorted. No link is followed. */
  public static Map<Path, BasicFileAttributes> filesBelow(Path folder) {
    Map<Path, BasicFileAttributes> files = new TreeMap<>();
    stat(folder, LinkOption.NOFOLLOW_LINKS)
        .ifPresent(
            found -> {
              if (found.isDirectory()) {
                entries(folder).forEach(entry -> files.putAll(filesBelow(entry)));
              } else if (found.isRegularFile()) {
                files.put(folder, found);
              }
            });
    return files;
  }

  /** Returns the sorted names in a folder, but for plain files'. A broken link is left to fail. */
  public static Stream<String> folderNames(Path folder) {
    return entries(folder).stream()
        .filter(entry -> !Files.isRegularFile(entry))
        .map(StoreFiles::name)
        .sorted();
  }

  /** Returns the text of a file of settings, which is empty if the file is absent. */
  public static String readSettings(Path file) {
    return readText(file, LARGEST_SETTINGS).orElse("");
  }

  /** Returns the value in a small file; a missing node if the file is absent or is not JSON. */
  public static JsonNode readJson(Path file, int mostBytes) {
    return Json.parse(readText(file, mostBytes).orElse(""));
  }

  /** Returns a small file as text, in UTF-8 or in the encoding that its byte order mark names. */
  public static Optional<String> readText(Path file, int mostBytes) {
    return readText(file, mostBytes, CodingErrorAction.REPLACE);
  }

  /** Does the same for text that is to be written back: invalid bytes make it unreadable. */
  public static Optional<String> readExactText(Path file, int mostBytes) {
    return readText(file, mostBytes, CodingErrorAction.REPORT);
  }

  private static Optional<String> readText(Path file, int mostBytes, CodingErrorAction ifInvalid) {
    try (InputStream in = open(file)) {
      byte[] bytes = in.readNBytes(mostBytes + 1);
      if (bytes.length > mostBytes) {
        throw StoreErrors.unreadable(file, "it is larger than " + mostBytes + " bytes", null);
      }
      Charset charset = charsetOf(bytes);
      try {
        String text =
            charset
                .newDecoder()
                .onMalformedInput(ifInvalid)
                .decode(ByteBuffer.wrap(bytes))
                .toString();
        return Optional.of(text.startsWith("\uFEFF") ? text.substring(1) : text);
      } catch (CharacterCodingException e) {
        throw StoreErrors.unreadable(file, "it is not valid " + charset, e);
      }
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }

  /** Opens a file that is too long to hold, as the text that {@link #readText} would give. */
  static Reader openText(Path file) throws IOException {
    byte[] start;
    try (InputStream in = open(file)) {
      start = in.readNBytes(3);
    }
    Charset charset = charsetOf(start);
    InputStream in = open(file);
    try {
      in.skipNBytes(new String(start, UTF_8).equals("\uFEFF") ? start.length : 0);
    } catch (IOException e) {
      in.close();
      throw e;
    }
    return new InputStreamReader(in, charset);
  }

  private static Charset charsetOf(byte[] start) {
    char mark = start.length < 2 ? 0 : ByteBuffer.wrap(start).getChar();
    return mark == 0xFEFF || mark == 0xFFFE ? StandardCharsets.UTF_16 : UTF_8;
  }

  public static InputStream open(Path file) throws IOException {
    checkRegular(file);
    return Files.newInputStream(file);
  }

  /** Opens a file for reading at any offset. It must be known to be a regular one. */
  public static FileChannel openChannel(Path file) throws IOException {
    return FileChannel.open(file, StandardOpenOption.READ);
  }

  /** Refuses anything but a regular file, since opening a named pipe would block for ever. */
  static void checkRegular(Path file) throws IOException {
    if (!attributes(file).isRegularFile()) {
      throw new FileSystemException(file.toString(), null, "it is not a regular file");
    }
  }

  private static BasicFileAttributes attributes(Path file, LinkOption... options)
      throws IOException {
    try {
      return Files.readAttributes(file, BasicFileAttributes.class, options);
    } catch (NoSuchFileException e) {
      refuseAFileAbove(file);
      throw e;
    }
  }

  @SuppressWarnings("StreamResourceLeak") // The caller closes it.
  private static DirectoryStream<Path> openFolder(Path folder) throws IOException {
    try {
      return Files.newDirectoryStream(folder);
    } catch (NoSuchFileException e) {
      // Elsewhere this has its own error, and a listing meets many absent folders.
      if (Platform.isWindows()) {
        refuseAFileAbove(folder);
      }
      throw e;
    }
  }

  /** JDK 25 and Windows take a path that leads through a file for absent. */
  private static void refuseAFileAbove(Path absent) throws FileSystemException {
    Path above = absent.getParent();
    while (above != null && !Files.isDirectory(above)) {
      if (Files.isRegularFile(above)) {
        throw new FileSystemException(absent.toString(), null, "Not a directory");
      }
      above = above.getParent();
    }
  }

  /** Returns a path that a store names, which this JVM's locale may be unable to spell. */
  public static Path path(String stored) {
    try {
      return Path.of(stored);
    } catch (InvalidPathException e) {
      throw SessionControlException.of(
          Reason.STORE_UNREADABLE, Text.quoted(stored) + " is not a path that this JVM can use.");
    }
  }

  public static String name(Path path) {
    return String.valueOf(path.getFileName());
  }

  public static Instant modified(BasicFileAttributes attributes) {
    return Instant.ofEpochMilli(attributes.lastModifiedTime().toMillis());
  }
}
