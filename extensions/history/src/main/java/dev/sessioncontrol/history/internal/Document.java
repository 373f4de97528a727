package dev.sessioncontrol.history.internal;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRow;
import java.io.IOException;

/** An export in one format, written an entry at a time. */
public interface Document {
  void begin(SessionRow row) throws IOException;

  void add(SessionEntry entry) throws IOException;

  /** Writes the rest, and flushes. */
  void end() throws IOException;
}
