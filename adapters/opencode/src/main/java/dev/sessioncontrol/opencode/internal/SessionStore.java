package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.harness.Home;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.util.List;
import java.util.Optional;

/**
 * Where sessions are read from: the database, or a given server. One is made for each operation,
 * and keeps to the generation that it first finds, so that a change made through one version is
 * never proven by what the other shows.
 */
interface SessionStore extends Home {

  Product product();

  /** Returns the generation; nothing for a database that is not there yet. */
  Optional<Generation> generation(Deadline deadline);

  /** Returns the state of the upgrade at this moment. */
  Upgrade upgrade(Deadline deadline);

  /** Does as {@link #find}, whether or not the upgrade is done. */
  Optional<StoredSession> findCopied(String id, Deadline deadline);

  /** Returns nothing only if the session is not there, and is not still to be copied either. */
  default Optional<StoredSession> find(String id, Deadline deadline) {
    Upgrade upgrade = awaitUpgrade(deadline);
    Optional<StoredSession> found = findCopied(id, deadline);
    if (found.isEmpty()) {
      upgrade.requireDone(location());
    }
    return found;
  }

  default Upgrade awaitUpgrade(Deadline deadline) {
    return Upgrade.await(() -> upgrade(deadline), deadline);
  }

  /** Returns the direct children. */
  List<StoredSession> childrenOf(String id, Deadline deadline);

  LastTurn lastTurn(String id, Deadline deadline);

  Activity activity(StoredSession session, LastTurn turn, Deadline deadline);

  /** Stops the turn of a busy session and waits for that. Returns false if it cannot. */
  boolean stop(StoredSession session, Deadline deadline);

  /** Names what a delete of the session leaves behind. */
  void noteCopies(String id, Snapshot.Builder snapshot, Deadline deadline);

  /** Refuses a change in a folder if the process that makes it would start a turn there. */
  void checkStartsNoTurn(String folder);

  void list(PageRequest request, PinnedIds pins);

  StoredConversation conversation(String id, Deadline deadline);

  /** Returns the content of a session that was just listed, with no I/O. */
  StoredContent content(String id);

  Export export(String id, Deadline deadline);

  /** Returns the version of the OpenCode that makes changes to this store. */
  Optional<String> version(HarnessProgram program, Deadline deadline);
}
