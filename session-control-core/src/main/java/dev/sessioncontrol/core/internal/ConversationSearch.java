package dev.sessioncontrol.core.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.SearchHit;
import dev.sessioncontrol.SearchMatch;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.EntryWalk;
import dev.sessioncontrol.spi.Scan;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Looks for one phrase in a conversation, by the cheapest means that can tell: the cache, the
 * stored bytes, then the entries. Thread-safe.
 */
final class ConversationSearch {
  /**
   * What was found in a conversation.
   *
   * @param matches oldest first; none if it is no hit
   * @param unread why the phrase may be in a part that could not be read
   */
  record Finding(List<SearchMatch> matches, Optional<String> unread) {}

  private final Sweeps sweeps;
  private final Phrase phrase;
  private final @Nullable SearchCache cache;
  private volatile boolean cacheIsWritable = true;

  ConversationSearch(Sweeps sweeps, Phrase phrase, @Nullable SearchCache cache) {
    this.sweeps = sweeps;
    this.phrase = phrase;
    this.cache = cache;
  }

  /** Searches a conversation, and gives up as soon as the answer is not wanted. */
  Finding in(Listed listed, Scan scan, BooleanSupplier isWanted) {
    Deque<SearchMatch> matches = new ArrayDeque<>();
    AtomicReference<@Nullable String> firstOmission = new AtomicReference<>();
    Predicate<SessionEntry> visitor =
        entry -> {
          entry.notice().ifPresent(notice -> firstOmission.compareAndSet(null, notice.message()));
          if (entry.kind() != SessionEntry.Kind.CONTEXT) {
            phrase.in(entry).ifPresent(matches::addFirst);
          }
          return matches.size() < SearchHit.MAX_MATCHES && isWanted.getAsBoolean();
        };
    Optional<String> failure =
        listed.tryTo(
            () -> read(listed, scan, visitor, () -> matches.isEmpty() && isWanted.getAsBoolean()),
            sweeps.timeout());
    if (matches.isEmpty()) {
      phrase.inTitleOf(listed.row()).ifPresent(matches::add);
    }
    return new Finding(
        List.copyOf(matches),
        matches.isEmpty() ? failure.or(() -> Optional.ofNullable(firstOmission.get())) : failure);
  }

  /** A hit is not added to the cache, as that would read all of what a search can leave early. */
  private void read(
      Listed listed, Scan scan, Predicate<SessionEntry> visitor, BooleanSupplier isMiss) {
    SessionRef ref = listed.row().ref();
    Optional<String> stamp =
        cache == null
            ? Optional.empty()
            : Failures.orElse(
                Optional.empty(), "stamping a conversation", () -> listed.content().stamp(scan));
    Optional<CacheEntry> known = stamp.flatMap(now -> requireNonNull(cache).get(ref, now, phrase));
    if (known.isPresent() && !known.get().mayHold(phrase)) {
      return;
    }
    if (listed.content().mayHold(phrase.query(), scan)) {
      // Reading may take long, and no database is to be held meanwhile.
      scan.close();
      EntryWalk.newestFirst(listed.content(), phrase.kinds(), sweeps::deadline, visitor);
    }
    if (stamp.isPresent() && known.isEmpty() && cacheIsWritable && isMiss.getAsBoolean()) {
      scan.close();
      remember(requireNonNull(cache), listed, stamp.get());
    }
  }

  private void remember(SearchCache into, Listed listed, String stamp) {
    long drops = into.drops();
    Optional<CacheEntry> entry =
        Failures.orElse(
            Optional.empty(),
            "reading for the search cache",
            () -> Optional.of(CacheEntry.of(listed, stamp, phrase, sweeps::deadline)));
    if (entry.isPresent() && !into.put(listed.row().ref(), entry.get())) {
      cacheIsWritable = false;
    }
    if (into.drops() != drops && listed.isGone(sweeps.timeout())) {
      into.drop(listed.row().ref());
    }
  }
}
