package dev.sessioncontrol.nativestore.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.host.internal.files.FileTrees;
import dev.sessioncontrol.host.internal.files.StateFiles;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** The atomic steps that every change to a store is made of. Tests fail or stop between them. */
public interface FileOperations {
  FileOperations REAL = new FileOperations() {};

  /** Renames a file or a folder, replacing a file that is there. */
  default void move(Path from, Path to) throws IOException {
    Handover.createFolders(requireNonNull(to.getParent()));
    StateFiles.move(from, to);
  }

  default void remove(Path path) throws IOException {
    FileTrees.delete(path);
  }

  /** Writes a new file, and returns once it is on the disk. */
  default void write(Path file, List<String> lines) throws IOException {
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      Writer text = Channels.newWriter(channel, UTF_8);
      for (String line : lines) {
        text.write(line);
        text.write('\n');
      }
      text.flush();
      channel.force(true);
    }
  }
}
