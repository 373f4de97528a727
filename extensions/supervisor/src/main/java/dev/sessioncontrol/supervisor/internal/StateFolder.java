package dev.sessioncontrol.supervisor.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.supervisor.Supervisor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The supervisor's files. Its folders are made for their owner alone. */
final class StateFolder {
  private static final Pattern LISTENER = Pattern.compile("v1-(\\d{1,18})-\\d{1,5}");

  private final Path root;

  StateFolder(Path root) {
    this.root = root;
  }

  Path root() {
    return root;
  }

  /**
   * Returns the database's file, made empty if it is absent, since SQLite would let others read it.
   */
  Path database() {
    Path file = root.resolve("registry.db");
    if (!Files.exists(file)) {
      createEmpty(file);
    }
    return file;
  }

  /** Returns an empty file that exists until a launch is retired, and is never made again. */
  Path lease(UUID launch) {
    return root.resolve("leases").resolve(launch.toString());
  }

  /** Returns a shipped file, written out if it is absent or differs. */
  Path script(String name) {
    Path file = root.resolve("scripts-v1").resolve(name);
    try (InputStream shipped = Supervisor.class.getResourceAsStream(name)) {
      byte[] wanted = requireNonNull(shipped, name).readAllBytes();
      if (!Files.exists(file) || !Arrays.equals(wanted, Files.readAllBytes(file))) {
        Path draft = file.resolveSibling("." + UUID.randomUUID());
        createEmpty(draft);
        Files.move(Files.write(draft, wanted), file, StandardCopyOption.ATOMIC_MOVE);
      }
      return file;
    } catch (IOException e) {
      throw unusable(file, e);
    }
  }

  /** Returns an empty file whose name tells the reporting scripts where a listener is. */
  Path listener(long pid, int port) {
    return root.resolve("listeners").resolve("v1-" + pid + "-" + port);
  }

  /** Returns each announced listener with its process, which may have died. */
  Map<Path, Long> listeners() {
    Path folder = root.resolve("listeners");
    Map<Path, Long> found = new HashMap<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        Matcher name = LISTENER.matcher(file.getFileName().toString());
        if (name.matches()) {
          found.put(file, Long.parseLong(name.group(1)));
        }
      }
      return found;
    } catch (NoSuchFileException e) {
      return Map.of();
    } catch (IOException e) {
      throw unusable(folder, e);
    }
  }

  void createEmpty(Path file) {
    Path folder = requireNonNull(file.getParent());
    try {
      Files.createDirectories(folder, permissions("rwx------"));
    } catch (FileAlreadyExistsException e) {
      throw Failures.unusable(folder, "it is not a folder", e);
    } catch (IOException e) {
      throw unusable(folder, e);
    }
    try {
      Files.createFile(file, permissions("rw-------"));
    } catch (FileAlreadyExistsException e) {
      // Another process made it first.
    } catch (IOException e) {
      throw unusable(file, e);
    }
  }

  void remove(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw unusable(file, e);
    }
  }

  private FileAttribute<?>[] permissions(String mode) {
    return root.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
        }
        : new FileAttribute<?>[0];
  }

  private static SessionControlException unusable(Path path, IOException cause) {
    return Failures.unusable(path, FileErrors.why(cause), cause);
  }
}
