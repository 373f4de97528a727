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

/** Writes an export to a path, and never over a conversation. */
public final class ExportFile {
  /** How JSON, SQLite and Zstandard begin, which is all that harnesses store conversations in. */
  private static final Pattern STORE =
      Pattern.compile(
          "(\u00EF\u00BB\u00BF)?\\s*\\{(?!\"format_version\")|SQLite format|\\(\u00B5/\u00FD");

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
      if (STORE.matcher(new String(in.readNBytes(64), ISO_8859_1)).lookingAt()) {
        throw Checks.badArgument(
            file + " is not an export, and may be a harness's own file. Choose another name.");
      }
    }
  }
}
