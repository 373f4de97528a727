package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.Deadline;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.OptionalLong;

/** One session in a store, in the shapes that OpenCode's routes give it and its import takes. */
interface Export {
  /** Returns the session's own record. */
  JsonNode info(Deadline deadline);

  /** Returns text that changes when its messages do. */
  String stamp(Deadline deadline);

  /** Returns how many messages it has behind {@code /api}, if that is cheap to tell. */
  OptionalLong apiMessages(Deadline deadline);

  /** Names what else the store has of it, which a delete removes and no import takes. */
  List<String> extras(Deadline deadline);

  /** Writes an engine's messages as an array, oldest first, with those that are undone. */
  void writeMessages(Engine engine, OutputStream out, Deadline deadline) throws IOException;
}
