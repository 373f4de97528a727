package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.http.HttpCall;
import dev.sessioncontrol.support.internal.store.PageRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** How one {@link Generation}'s server is asked. */
interface Routes {
  /** Returns the read whose result has the {@code version}, as the server spells it. */
  HttpCall about();

  HttpCall create(Optional<String> title, Optional<Path> folder);

  HttpCall rename(String id, String title);

  HttpCall setArchived(String id, boolean archived);

  HttpCall delete(String id);

  /** Returns the fork that ends before a message, or with none is whole. */
  HttpCall fork(String id, Optional<String> firstLeftOut);

  /** Returns what the user must know of an unarchive. */
  Optional<String> unarchiveWarning();

  /** Returns what a delete may leave in a store that only the server can see. */
  Optional<String> uncheckedCopy(String id);

  Upgrade upgrade(AdapterClient server, Deadline deadline);

  /** Returns a session's own record. */
  Optional<JsonNode> info(AdapterClient server, String id, Deadline deadline);

  /** Does as {@link Export#extras}. */
  List<String> extras(AdapterClient server, String id, Deadline deadline);

  Optional<StoredSession> find(AdapterClient server, String id, Deadline deadline);

  List<StoredSession> childrenOf(AdapterClient server, String id, Deadline deadline);

  /** Returns the session that was updated last. */
  Optional<StoredSession> newest(AdapterClient server, Deadline deadline);

  /** Hands over sessions, newest first, until the page can want no more. */
  void list(AdapterClient server, PageRequest request, Consumer<StoredSession> offer);

  LastTurn lastTurn(ServerStore store, String id, Deadline deadline);

  /** Returns whether this very server runs a turn of the session. */
  boolean runs(AdapterClient server, StoredSession session, Deadline deadline);

  /** Tells the server to stop that turn, and returns whether it ran one. */
  boolean abort(AdapterClient server, StoredSession session, Deadline deadline);

  StoredConversation conversation(AdapterClient server, String id);
}
