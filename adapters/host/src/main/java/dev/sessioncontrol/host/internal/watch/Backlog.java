package dev.sessioncontrol.host.internal.watch;

import java.util.HashSet;
import java.util.Set;

/**
 * What events have told and no look has dealt with yet. It stays small however long it waits.
 * Thread-safe.
 */
final class Backlog {
  /** For more, one listing is the cheaper way. */
  static final int MOST_MENTIONS = 256;

  private final Set<Mention> mentions = new HashSet<>();
  private final Runnable onNews;
  private final Runnable onCommit;
  private boolean needsListing;
  private boolean hasCommit;
  private boolean isInDoubt;
  private boolean isDeaf = true;

  /**
   * Takes what wakes the feed.
   *
   * @param onNews is run when there is something to do that there was not before
   * @param onCommit is run for each write to a database
   */
  Backlog(Runnable onNews, Runnable onCommit) {
    this.onNews = onNews;
    this.onCommit = onCommit;
  }

  synchronized void inConversation(Mention mention) {
    isInDoubt = true;
    if (mentions.size() >= MOST_MENTIONS) {
      anywhere();
    } else if (mentions.add(mention) && mentions.size() == 1) {
      onNews.run();
    }
  }

  /** Any row may have changed. */
  synchronized void anywhere() {
    if (!needsListing) {
      needsListing = true;
      onNews.run();
    }
  }

  /** Any row may have changed, or be about to: a commit is written before it can be read. */
  synchronized void inDatabase() {
    expectCommit();
    onCommit.run();
  }

  /** Events were lost, so the folders that are listened to may no longer be the store's. */
  synchronized void lost() {
    isDeaf = true;
    anywhere();
  }

  synchronized void expectCommit() {
    hasCommit = true;
    anywhere();
  }

  synchronized boolean needsListing() {
    return needsListing;
  }

  synchronized boolean hasMentions() {
    return !mentions.isEmpty();
  }

  synchronized boolean hasCommit() {
    return hasCommit;
  }

  /** Returns whether look-ups have stood in for a listing, which might show more. */
  synchronized boolean isInDoubt() {
    return isInDoubt;
  }

  /** Notes that a listing begins, and returns whether it must first listen anew. */
  synchronized boolean takeForListing() {
    boolean wasDeaf = isDeaf;
    needsListing = false;
    isInDoubt = false;
    isDeaf = false;
    return wasDeaf;
  }

  /** Notes that a look-up begins, and returns what it is to read. */
  synchronized Set<Mention> takeForLookUp() {
    Set<Mention> taken = Set.copyOf(mentions);
    mentions.clear();
    hasCommit = false;
    return taken;
  }
}
