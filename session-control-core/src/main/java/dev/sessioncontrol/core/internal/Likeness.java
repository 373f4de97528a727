package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.spi.Observation;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * How the entries of a copy compare with those of its original. Times, ids and tokens do not count,
 * since an import may set its own.
 */
enum Likeness {
  SAME,
  /** The copy has some of them in order, up to the last message. */
  ABRIDGED,
  /** The copy has some of them in order, or none, and stops short. */
  UNFINISHED,
  /** The copy has something that the original does not. */
  OTHER;

  /** Reads both to the end, in bounded memory, and closes them. */
  static Likeness of(
      Supplier<Stream<SessionEntry>> originals, Supplier<Stream<SessionEntry>> copies) {
    try (Stream<SessionEntry> original = originals.get();
        Stream<SessionEntry> copy = copies.get()) {
      Iterator<Key> offered = original.map(Key::of).iterator();
      boolean skipped = false;
      boolean endsAlike = true;
      Key lastMessage = null;
      for (Iterator<Key> wanted = copy.map(Key::of).iterator(); wanted.hasNext(); ) {
        Key key = wanted.next();
        boolean found = false;
        while (!found && offered.hasNext()) {
          found = offered.next().equals(key);
          skipped |= !found;
        }
        if (!found) {
          return OTHER;
        }
        lastMessage = key.kind().isMessage() ? key : lastMessage;
      }
      while (offered.hasNext()) {
        Key left = offered.next();
        skipped = true;
        // The copy's last message may have been matched with an earlier one of the same words.
        endsAlike = left.kind().isMessage() ? left.equals(lastMessage) : endsAlike;
      }
      return !skipped ? SAME : endsAlike && lastMessage != null ? ABRIDGED : UNFINISHED;
    }
  }

  /** Returns whether this is all that can be asked of a copy. */
  boolean suffices(Observation copy) {
    return this == SAME || (this == ABRIDGED && copy.abridged());
  }

  /** What counts of an entry. The text is hashed, so that two long ones are never held at once. */
  private record Key(SessionEntry.Kind kind, Optional<String> tool, String hash) {
    static Key of(SessionEntry entry) {
      return new Key(entry.kind(), entry.tool(), Sha256.of(entry.text().strip()));
    }
  }
}
