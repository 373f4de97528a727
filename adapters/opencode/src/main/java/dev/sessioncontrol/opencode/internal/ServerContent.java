package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Scan;
import dev.sessioncontrol.spi.StoredContent;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.spi.UsageCollector;
import java.util.EnumSet;

/** What a listed session holds behind a server. No route searches, so a search reads it all. */
record ServerContent(ServerStore store, String session) implements StoredContent {
  @Override
  public ConversationReader open(Deadline deadline) {
    return store.conversation(session, deadline);
  }

  /** The totals are read first, so that a turn which ends meanwhile is not counted twice. */
  @Override
  public void usage(UsageCollector usage, Scan scan) {
    Deadline deadline = scan.deadline();
    Generation generation = store.server().generation(deadline);
    Routes routes = generation.routes();
    routes
        .info(store.server(), session, deadline)
        .ifPresent(
            info -> {
              SessionCalls calls =
                  new SessionCalls(
                      generation,
                      info,
                      id -> routes.info(store.server(), id, deadline).isPresent(),
                      usage);
              addMessages(calls, usage, deadline);
              calls.finish();
            });
  }

  /** Those that are undone count too. The page takes only what could not be read. */
  private void addMessages(SessionCalls calls, UsageCollector usage, Deadline deadline) {
    TranscriptCollector unread =
        TranscriptCollector.ofEntries(null, 1, EnumSet.of(SessionEntry.Kind.CONTEXT));
    try (StoredConversation conversation = store.conversation(session, deadline)) {
      conversation.look(
          unread,
          deadline,
          (sources, undo) -> sources.forEach(source -> addAll(source, calls, unread)));
    }
    unread.entries().forEach(standIn -> usage.problem(standIn.text()));
  }

  private static void addAll(MessageSource source, SessionCalls calls, TranscriptCollector unread) {
    MessageCursor cursor =
        new MessageCursor(source, unread).seek(new MessageSource.Place(MessageSource.NEWEST, ""));
    for (; !cursor.isAtEnd(); cursor.advance()) {
      calls.add(source.engine(), cursor.message().id(), cursor.preview());
    }
  }
}
