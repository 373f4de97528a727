package dev.sessioncontrol.supervisor.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.StateFiles;
import dev.sessioncontrol.supervisor.Supervisor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names and makes the supervisor's files, which are for their owner alone. */
record SupervisorFolder(Path root) {
  private static final Pattern LISTENER = Pattern.compile("v1-(\\d{1,18})-\\d{1,5}");

  /**
   * Returns the database's file, made empty if it is absent, since SQLite would let others read it.
   */
  Path database() {
    Path file = root.resolve("registry.db");
    createEmpty(file);
    return file;
  }

  /** Returns the path of a launch's lease, whose meaning {@link Authority} gives. */
  Path lease(UUID launch) {
    return root.resolve("leases").resolve(launch.toString());
  }

  /** Returns the path of a script from the jar, which is written out if it is absent or differs. */
  Path script(String name) {
    Path file = root.resolve("scripts-v1").resolve(name);
    try (InputStream shipped = Supervisor.class.getResourceAsStream(name)) {
      byte[] wanted = requireNonNull(shipped, name).readAllBytes();
      if (!Files.exists(file) || !Arrays.equals(wanted, Files.readAllBytes(file))) {
        createFolderOf(file);
        StateFiles.replace(file, wanted);
      }
      return file;
    } catch (IOException e) {
      throw unusable(file, e);
    }
  }

  /**
   * Returns the path of an empty file whose name tells the reporting scripts where a listener is.
   */
  Path listener(long pid, int port) {
    return root.resolve("listeners").resolve("v1-" + pid + "-" + port);
  }

  /** Returns each listener's file with the id of its process, which may have died. */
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
    } catch (NoSuchFileException e) {
      // Nobody has listened yet.
    } catch (IOException e) {
      throw unusable(folder, e);
    }
    return found;
  }

  void createEmpty(Path file) {
    createFolderOf(file);
    try {
      StateFiles.createIfAbsent(file);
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

  /** A step of its own, so that its failure names the folder and not the file. */
  private static void createFolderOf(Path file) {
    try {
      StateFiles.createFolderOf(file);
    } catch (IOException e) {
      throw unusable(requireNonNull(file.getParent()), e);
    }
  }

  private static SessionControlException unusable(Path path, IOException cause) {
    return SupervisorErrors.unusable(path, FileErrors.why(cause), cause);
  }
}
