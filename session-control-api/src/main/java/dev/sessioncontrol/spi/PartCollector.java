package dev.sessioncontrol.spi;

import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/**
 * Takes the names of what one conversation is made of. Core reads each part later, one at a time.
 *
 * <p>A name is a relative path with forward slashes. It is what a restore gets back, in this and
 * every later release, so it is part of the backup's format.
 *
 * @since 0.2.0
 */
public interface PartCollector {
  /** Writes a part, in bounded memory, and leaves the stream open. */
  interface Content {
    /** Writes all of the part's bytes to the stream, and leaves it open. */
    void writeTo(OutputStream out) throws IOException;
  }

  /** Adds a file, with its time. By that and its size, core tells whether it has changed. */
  void file(String name, Path file);

  /**
   * Adds a part that is no file, such as rows of a database.
   *
   * @param stamp text that changes whenever the content does, such as a count and the latest time
   */
  void content(String name, String stamp, Content content);

  /**
   * Adds a conversation that belongs to this one. It is asked for its own parts and children in
   * turn.
   */
  void child(SessionRef child);

  /**
   * Says, in whole sentences, what of it a restore will not bring back. The plans of a delete that
   * keeps a backup, and of the restore, repeat that.
   */
  void notRestored(String message);

  /**
   * Says, in whole sentences, why a restore would be refused as things stand. The plan of a delete
   * that keeps a backup repeats that, and is not reversible.
   */
  void notRestorable(String why);
}
