package dev.sessioncontrol.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.spi.ForkSource;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The source of a fork, as one reading of it found it. */
final class Source implements ForkSource {
  private final StoreReader reader;
  private final SessionRow row;
  private final boolean isHandedOver;
  private final int upTo;
  private final MessageDigest digest = Sha256.start();
  private final String hash;

  /** The entries up to the cut that are no messages. */
  private final Map<SessionEntry.Kind, Integer> others = new EnumMap<>(SessionEntry.Kind.class);

  private int messages;
  private int prompts;
  private int promptsKept;
  private int incomplete;

  /** The nearest cuts between two turns, at or below the wanted one and at or above it; or 0. */
  private int turnBelow;

  private int turnAbove;

  private Source(StoreReader reader, SessionRow row, int upTo, boolean isHandedOver) {
    this.reader = reader;
    this.row = row;
    this.upTo = upTo;
    this.isHandedOver = isHandedOver;
    try (Stream<SessionEntry> entries = reader.entries(row)) {
      entries.forEachOrdered(this::count);
    }
    this.hash = Sha256.finish(digest);
  }

  /** Reads the source to its end, and refuses a cut that it does not have. */
  static Source read(
      StoreReader reader, SessionRef ref, Optional<Integer> upTo, boolean isHandedOver) {
    Source source =
        new Source(reader, reader.require(ref), upTo.orElse(Integer.MAX_VALUE), isHandedOver);
    Checks.require(source.messages > 0, ref + " has no message, so there is nothing to fork.");
    Checks.require(
        upTo.orElse(0) <= source.messages,
        "upTo is " + upTo.orElse(0) + ", but the last message is number " + source.messages + ".");
    return source;
  }

  private void count(SessionEntry entry) {
    digest.update((entry.kind() + Sha256.of(entry.text())).getBytes(UTF_8));
    if (entry.kind() == SessionEntry.Kind.USER) {
      prompts++;
      promptsKept += messages < upTo ? 1 : 0;
      turnBelow = messages <= upTo ? messages : turnBelow;
      turnAbove = messages >= upTo && turnAbove == 0 ? messages : turnAbove;
    }
    if (messages < upTo && entry.notice().isPresent()) {
      incomplete++;
    } else if (messages < upTo && !entry.kind().isMessage()) {
      others.merge(entry.kind(), 1, Integer::sum);
    }
    messages += entry.kind().isMessage() ? 1 : 0;
  }

  @Override
  public SessionRow row() {
    return row;
  }

  @Override
  public int messagesKept() {
    return Math.min(upTo, messages);
  }

  @Override
  public int messagesLeftOut() {
    return messages - messagesKept();
  }

  @Override
  public int promptsKept() {
    return promptsKept;
  }

  @Override
  public int promptsLeftOut() {
    return prompts - promptsKept;
  }

  @Override
  public void requireWholeTurns() {
    Checks.require(
        messagesLeftOut() == 0 || turnBelow == upTo,
        "%s forks whole turns, and message %d is not the last of its turn. Fork up to %s%d."
            .formatted(
                row.ref().harness(),
                upTo,
                turnBelow == 0 ? "" : turnBelow + " or ",
                turnAbove == 0 ? messages : turnAbove));
  }

  @Override
  public Stream<SessionEntry> messages() {
    return asCarried(messagesOf(reader, row).limit(messagesKept()));
  }

  /** Returns a fork's messages, in the form that can be held against {@link #messages}. */
  Stream<SessionEntry> messagesOfFork(StoreReader forks, SessionRow fork) {
    return asCarried(messagesOf(forks, fork));
  }

  /** Reads the source again, and returns whether it is as it was. */
  boolean isUnchanged() {
    return reader
        .find(row.ref())
        .filter(now -> now.title().equals(row.title()) && now.archived() == row.archived())
        .filter(now -> new Source(reader, now, upTo, isHandedOver).hash.equals(hash))
        .isPresent();
  }

  /** Returns a sentence on what a fork into another harness leaves behind, if it is one. */
  Optional<String> leftBehind() {
    if (!isHandedOver) {
      return Optional.empty();
    }
    List<String> counts = new ArrayList<>();
    others.forEach((kind, count) -> counts.add(count + " " + kind.wireName().replace('_', ' ')));
    if (incomplete > 0) {
      counts.add(incomplete + " unreadable or overlong");
    }
    return Optional.of(
        "Only the text of the messages is handed over. Images, subagents, the model and the tokens"
            + " stay behind"
            + (counts.isEmpty() ? "" : ", and so do these entries: " + String.join(", ", counts))
            + ".");
  }

  private static Stream<SessionEntry> messagesOf(StoreReader reader, SessionRow row) {
    return reader.entries(row).filter(entry -> entry.kind().isMessage());
  }

  private Stream<SessionEntry> asCarried(Stream<SessionEntry> messages) {
    return isHandedOver ? Alternating.of(messages) : messages;
  }
}
