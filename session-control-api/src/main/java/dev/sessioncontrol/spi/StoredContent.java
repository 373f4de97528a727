package dev.sessioncontrol.spi;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.internal.EntryWalk;
import dev.sessioncontrol.internal.Omissions;
import java.util.EnumSet;
import java.util.Optional;

/**
 * The content of a conversation that a listing has just found, for a search or a count of usage.
 * Only {@link #open} is needed. The rest makes those faster or more exact. One thread at a time
 * uses it.
 *
 * @since 0.2.0
 */
public interface StoredContent {
  /** Does as {@link Harness#openConversation}. */
  ConversationReader open(Deadline deadline);

  /**
   * Returns false only if no entry that the query searches can hold its phrase, in any case. Core
   * reads the entries of all the others.
   */
  default boolean mayHold(SearchQuery query, Scan scan) {
    return true;
  }

  /**
   * Returns text that changes whenever the entries do, such as a file's size and time. With none,
   * nothing is cached of the conversation.
   */
  default Optional<String> stamp(Scan scan) {
    return Optional.empty();
  }

  /**
   * Offers every call of a model that is stored, also on a branch that was undone. Those of a child
   * that is listed are left to it. By default they are the entries that have tokens.
   */
  default void usage(UsageCollector usage, Scan scan) {
    EntryWalk.newestFirst(
        this,
        EnumSet.allOf(SessionEntry.Kind.class),
        scan::deadline,
        entry -> {
          Omissions.notice(entry, Notice.UNREADABLE)
              .ifPresent(notice -> usage.problem(notice.message()));
          entry
              .tokens()
              .ifPresent(
                  tokens ->
                      usage.call(
                          ModelCall.builder()
                              .time(entry.time().orElse(null))
                              .model(entry.model().orElse(null))
                              .tokens(tokens)
                              .build()));
          return true;
        });
  }

  /** Does as {@link #stamp}, for what {@link #usage} offers. By default it is the same. */
  default Optional<String> usageStamp(Scan scan) {
    return stamp(scan);
  }
}
