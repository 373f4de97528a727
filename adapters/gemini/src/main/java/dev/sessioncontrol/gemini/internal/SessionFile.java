package dev.sessioncontrol.gemini.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Snapshot;
import java.io.IOException;
import java.io.Writer;

/** What Gemini CLI is given to import. */
interface SessionFile {
  /** Writes its records, each on a line. */
  void writeTo(Writer out, Deadline deadline) throws IOException;

  /** Adds to the plan what the new conversation will lack. */
  void addNotices(Snapshot.Builder snapshot);

  /** Returns whether the import leaves out earlier messages. */
  default boolean isAbridged() {
    return false;
  }
}
