package dev.sessioncontrol.testkit;

import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptMessage.Role;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * An agent that repeats what it is told. Like many real ones, it stores nothing before the first
 * turn.
 */
final class InMemoryConnection implements LiveConnection {
  private final InMemoryStore store;
  private final SessionRow row;
  private boolean closed;

  InMemoryConnection(InMemoryStore store, SessionRow row) {
    this.store = store;
    this.row = row;
  }

  @Override
  public SessionRef ref() {
    return row.ref();
  }

  @Override
  public synchronized String send(String text, Duration timeout) throws IOException {
    if (closed) {
      throw new IOException("The connection to " + ref() + " is closed.");
    }
    if (store.get(ref()).isEmpty()) {
      store.put(row);
    }
    for (Role role : List.of(Role.USER, Role.ASSISTANT)) {
      store.addEntry(ref(), SessionEntry.of(TranscriptMessage.of(role, text, Instant.now())));
    }
    return text;
  }

  @Override
  public synchronized void close() {
    closed = true;
  }
}
