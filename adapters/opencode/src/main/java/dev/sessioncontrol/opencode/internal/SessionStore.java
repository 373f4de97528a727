package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.harness.Home;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.util.List;
import java.util.Optional;

/** Where sessions are read from: the database, or a given server. */
interface SessionStore extends Home {

  Optional<StoredSession> find(String id, Deadline deadline);

  /** Returns the direct children. */
  List<StoredSession> childrenOf(String id, Deadline deadline);

  LastTurn lastTurn(String id, Deadline deadline);

  Activity activity(StoredSession session, LastTurn turn, Deadline deadline);

  /** Stops the turn of a busy session and waits for that. Returns false if it cannot. */
  boolean stop(StoredSession session, Deadline deadline);

  void list(PageRequest request, PinnedIds pins);

  ConversationReader conversation(String id);
}
