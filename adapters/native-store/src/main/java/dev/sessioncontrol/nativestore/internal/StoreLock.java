package dev.sessioncontrol.nativestore.internal;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.host.internal.files.HeldLock;
import dev.sessioncontrol.spi.Deadline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The lock that lets one writer at a time change a store, and the draft file that its holder writes
 * through. Every release locks the same two files, so that they exclude each other.
 */
record StoreLock(Layout layout, HeldLock held) implements AutoCloseable {

  static StoreLock acquire(Layout layout, Deadline deadline) {
    try {
      return new StoreLock(
          layout,
          HeldLock.acquire(
              layout.workFolder().resolve("gate"),
              layout.workFolder().resolve("lock"),
              Handover::createFile,
              "waiting for another writer of the native store",
              deadline));
    } catch (IOException e) {
      throw WriteErrors.cannotWrite(layout, e, Effect.NONE);
    }
  }

  /** Replaces a file in one step, keeping whose it is and who may read it. */
  void replace(FileOperations files, Path file, List<String> lines) throws IOException {
    removeDraft(files);
    files.write(draft(), lines);
    if (Files.exists(file)) {
      Handover.inPlaceOf(file, draft());
    } else {
      Handover.toOwnerOf(layout.root(), draft());
    }
    files.move(draft(), file);
  }

  /** Removes what a writer that was killed may have left, which is a conversation's text. */
  void removeDraft(FileOperations files) throws IOException {
    if (Files.exists(draft())) {
      files.remove(draft());
    }
  }

  @Override
  public void close() {
    try {
      held.close();
    } catch (IOException e) {
      throw WriteErrors.cannotWrite(layout, e, Effect.UNKNOWN);
    }
  }

  private Path draft() {
    return layout.workFolder().resolve("draft");
  }
}
