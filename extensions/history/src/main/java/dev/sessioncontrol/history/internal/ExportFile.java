package dev.sessioncontrol.history.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.host.internal.files.StateFiles;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Writes an export to a path, and never over a conversation or a backup. */
public final class ExportFile {
  /** How JSON, SQLite and Zstandard begin, which harnesses keep, and a zip, which a backup is. */
  private static final Pattern START_OF_A_STORE =
      Pattern.compile("(\u00EF\u00BB\u00BF)?\\s*\\{|SQLite format|\\(\u00B5/\u00FD|PK\\x03\\x04");

  /** A store whose start is damaged is still read, so its name counts too. */
  private static final Pattern NAME_OF_A_STORE =
      Pattern.compile("(?is).*(\\.(jsonl?|db|sqlite|zst|zip)|-wal)");

  private static final Pattern START_OF_AN_EXPORT =
      Pattern.compile("\\{\"format_version\":\\d+,\"row\":");

  private ExportFile() {}

  public static void write(Path path, StateFiles.Content content) throws IOException {
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      // A pipe or a device cannot be replaced.
      try (OutputStream out = Files.newOutputStream(path)) {
        content.writeTo(out);
      }
      return;
    }
    Path file = Folders.real(path);
    if (!Files.isDirectory(requireNonNull(file.getParent()))) {
      throw new FileSystemException(path.toString(), null, "its folder is not there");
    }
    if (Files.exists(file)) {
      checkIsNoStore(file);
    }
    StateFiles.replace(file, content);
  }

  private static void checkIsNoStore(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      String start = new String(in.readNBytes(64), ISO_8859_1);
      if (start.isEmpty() || START_OF_AN_EXPORT.matcher(start).lookingAt()) {
        return;
      }
      if (START_OF_A_STORE.matcher(start).lookingAt()
          || NAME_OF_A_STORE.matcher(file.toString()).matches()) {
        throw Checks.badArgument(
            file
                + " is not an export, and may be a harness's own file or a backup. Choose another"
                + " name.");
      }
    }
  }
}
