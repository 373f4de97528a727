package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.opencode.internal.Engine.Undo;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import java.util.List;
import java.util.function.BiConsumer;

/** A session's messages, in the database or behind a server. */
interface StoredConversation extends ConversationReader {
  /** Takes one look at each engine's messages, version 1's first engine first, and at the undo. */
  void look(
      TranscriptCollector page, Deadline deadline, BiConsumer<List<MessageSource>, Undo> reading);

  @Override
  default void read(TranscriptCollector page, Deadline deadline) {
    look(page, deadline, (sources, undo) -> LiveMessages.read(sources, undo, page));
  }
}
