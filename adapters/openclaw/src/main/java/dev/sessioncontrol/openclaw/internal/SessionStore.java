package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.store.PageRequest;
import java.util.List;
import java.util.Optional;

/** Where conversations are read from: the state folder, or a given gateway. */
interface SessionStore {
  /** The part of a backup that holds what OpenClaw keeps under the key. */
  String ENTRY = "entry.json";

  Optional<StoredSession> find(SessionRef ref, Deadline deadline);

  /** Returns words for the conversation's latest reset, if there is any to be seen. */
  Optional<String> lastReset(StoredSession session, Deadline deadline);

  /** Returns whether a transcript is seen that belongs to this conversation and to no other. */
  boolean holdsTranscript(StoredSession session, Deadline deadline);

  /** Returns the conversations that name this one as where they came from, children among them. */
  List<StoredSession> linkedTo(StoredSession session, Deadline deadline);

  /** Returns the conversations that this one spawned. A fork of it is none of them. */
  default List<SessionRef> childrenOf(StoredSession session, Deadline deadline) {
    return linkedTo(session, deadline).stream()
        .filter(child -> child.row().parent().equals(Optional.of(session.ref())))
        .map(StoredSession::ref)
        .toList();
  }

  /** Names what a backup holds beside the row and the entries. */
  void addParts(StoredSession session, PartCollector parts, Deadline deadline);

  /** Says in sentences what a delete removes, and {@link #addParts} does not give. */
  String notInABackup();

  ConversationReader conversation(StoredSession session, Deadline deadline);

  void list(PageRequest request);
}
