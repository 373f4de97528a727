package dev.sessioncontrol.spi;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Omissions;
import dev.sessioncontrol.internal.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes one page of a conversation from an adapter, newest first. A page of a transcript keeps the
 * messages alone, and a page of the whole conversation keeps every entry. Not thread-safe.
 */
public final class TranscriptCollector {
  /** A page of entries ends once it holds about this many characters. */
  private static final int ENTRIES_SIZE = 512 * 1024;

  /** What an entry counts for beside its text, so that empty ones fill a page too. */
  private static final int ENTRY_OVERHEAD = 100;

  /** Parsing a text holds several copies of it, so one may take only a small part of the heap. */
  private static final int LONGEST_ENTRY =
      (int) Math.min(1 << 28, Runtime.getRuntime().maxMemory() / 20);

  /** A position within a record: how many of its messages were given, then the record's own. */
  private static final Pattern WITHIN = Pattern.compile("(?s)\uFDD1(\\d{1,9}):(.*)");

  private final boolean messagesOnly;
  private final Set<SessionEntry.Kind> kinds;
  private final @Nullable String position;
  private final int limit;
  private final List<SessionEntry> entries = new ArrayList<>();
  private final Set<Notice> notices = new LinkedHashSet<>();
  private int givenEarlier;
  private long size;
  private boolean tooLarge;
  private String lastPassedOver = "";
  private long passedOver;
  private @Nullable String nextPosition;

  /** Starts a page of a transcript, of at most this many messages. */
  public TranscriptCollector(@Nullable String position, int limit) {
    this(true, EnumSet.of(SessionEntry.Kind.USER, SessionEntry.Kind.ASSISTANT), position, limit);
  }

  private TranscriptCollector(
      boolean messagesOnly, Set<SessionEntry.Kind> kinds, @Nullable String position, int limit) {
    Matcher within = WITHIN.matcher(position == null ? "" : position);
    this.messagesOnly = messagesOnly;
    this.kinds = kinds;
    this.givenEarlier = within.matches() ? Integer.parseInt(within.group(1)) : 0;
    this.position = within.matches() ? within.group(2) : position;
    this.limit = limit;
  }

  /**
   * Starts a page of entries of every kind. It ends after the record that brings it to the limit,
   * or to a size that is cheap to hold.
   *
   * @since 0.2.0
   */
  public static TranscriptCollector ofEntries(@Nullable String position, int limit) {
    return ofEntries(position, limit, EnumSet.allOf(SessionEntry.Kind.class));
  }

  /**
   * Does the same for entries of some kinds, and those that stand in for something unreadable.
   *
   * @since 0.2.0
   */
  public static TranscriptCollector ofEntries(
      @Nullable String position, int limit, Set<SessionEntry.Kind> kinds) {
    return new TranscriptCollector(false, Set.copyOf(kinds), position, limit);
  }

  /** Returns the error for a position that no longer leads into the transcript. */
  public static SessionControlException stalePosition() {
    return SessionControlException.of(
        Reason.STALE,
        "The transcript no longer has the place that cursor names. Start with no cursor.");
  }

  /**
   * Returns where to start: one that was given to {@link #offer} earlier, or nothing for the newest
   * message. It has been through the caller's hands, so it must not be trusted.
   */
  public Optional<String> position() {
    return Optional.ofNullable(position);
  }

  /** Returns whether the next message only marks the next page, so that its text is not needed. */
  public boolean isFull() {
    return entries.size() >= limit || (messagesOnly ? tooLarge : size >= ENTRIES_SIZE);
  }

  /**
   * Returns whether the page keeps entries of a kind. Others may be offered too, at the cost of
   * reading them.
   *
   * @since 0.2.0
   */
  public boolean wants(SessionEntry.Kind kind) {
    return kinds.contains(kind);
  }

  /**
   * Returns the most characters that are worth reading of one record. Offer the start of a longer
   * text, with a {@link Notice#CUT}.
   *
   * @since 0.2.0
   */
  public int longestText() {
    return messagesOnly ? TranscriptPage.MAX_BYTES : LONGEST_ENTRY;
  }

  /** Refuses a page that text of this many more bytes would make too large, before that is read. */
  public void checkRoomFor(long moreBytes) {
    boolean fits =
        messagesOnly
            ? size + moreBytes <= TranscriptPage.MAX_BYTES
            : moreBytes <= Math.max(LONGEST_ENTRY, TranscriptPage.MAX_BYTES);
    if (!fits) {
      throw refusal(null);
    }
  }

  /**
   * Takes the next older message, and returns whether more are wanted. One with no text is ignored.
   *
   * @param position text from which a later page can start with this very message
   */
  public boolean offer(TranscriptMessage message, String position) {
    return offer(List.of(SessionEntry.of(message)), position);
  }

  /**
   * Takes the entries of the next older record, and returns whether more are wanted.
   *
   * @param record the entries in their own order, oldest first. A blank one is ignored, unless it
   *     is a tool's call, its result or a compaction
   * @param position text from which a later page can start with this very record
   * @since 0.2.0
   */
  public boolean offer(List<SessionEntry> record, String position) {
    List<SessionEntry> kept = new ArrayList<>();
    for (SessionEntry entry : record) {
      boolean standsIn = Omissions.notice(entry, Notice.UNREADABLE).isPresent();
      if ((wants(entry.kind()) && !isEmpty(entry)) || (standsIn && !messagesOnly)) {
        kept.add(entry);
      } else if (standsIn) {
        notices.add(entry.notice().orElseThrow());
      }
    }
    if (kept.isEmpty()) {
      return true;
    }
    Collections.reverse(kept);
    notePassedOver();
    for (int given = givenEarlier; given < kept.size(); given++) {
      if (isFull() && (messagesOnly || given == 0)) {
        nextPosition = given == 0 ? position : "\uFDD1" + given + ":" + position;
        return false;
      }
      take(kept.get(given));
    }
    givenEarlier = 0;
    return true;
  }

  /**
   * Notes that the next older record cannot be read. No page starts with such a record.
   *
   * @param what completes "Passed over", as in {@code "a line that is not JSON, at byte 80 of
   *     FILE"}
   * @since 0.2.0
   */
  public void passOver(String what) {
    lastPassedOver = what;
    passedOver++;
  }

  /**
   * Returns the entries that were taken, newest first.
   *
   * @since 0.2.0
   */
  public List<SessionEntry> entries() {
    notePassedOver();
    return List.copyOf(entries);
  }

  /**
   * Returns the position of the next older page, if there is one.
   *
   * @since 0.2.0
   */
  public Optional<String> nextPosition() {
    return Optional.ofNullable(nextPosition);
  }

  /** Returns the page, whose cursor is still the adapter's own position. */
  public TranscriptPage toPage() {
    return toPage(UnaryOperator.identity());
  }

  /**
   * Returns the page of a transcript, with a cursor that is made of the position.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT} if its first message is too long for a
   *     page
   * @since 0.2.0
   */
  public TranscriptPage toPage(UnaryOperator<String> cursorOf) {
    String cursor = nextPosition().map(cursorOf).orElse(null);
    if (tooLarge) {
      throw refusal(cursor);
    }
    List<TranscriptMessage> messages =
        entries().stream().map(TranscriptCollector::message).toList();
    return TranscriptPage.of(messages, cursor, List.copyOf(notices));
  }

  private void take(SessionEntry entry) {
    long more;
    if (!messagesOnly) {
      more = (long) entry.text().length() + ENTRY_OVERHEAD;
    } else if (Omissions.notice(entry, Notice.CUT).isPresent()) {
      more = TranscriptPage.MAX_BYTES + 1;
    } else {
      more = Text.utf8Length(entry.text());
    }
    if (!messagesOnly || size + more <= TranscriptPage.MAX_BYTES) {
      size += more;
      entries.add(entry);
    } else if (entries.isEmpty()) {
      // The reading goes on to the next message, so that the refusal can name its cursor.
      tooLarge = true;
    } else {
      throw refusal(null);
    }
  }

  /** Makes one notice of the records that were passed over in a row. */
  private void notePassedOver() {
    if (passedOver > 0) {
      String more = passedOver == 1 ? "" : ", and " + (passedOver - 1) + " more after it";
      SessionEntry standIn = Omissions.passedOver(lastPassedOver + more);
      passedOver = 0;
      if (messagesOnly) {
        notices.add(standIn.notice().orElseThrow());
      } else {
        entries.add(standIn);
      }
    }
  }

  private SessionControlException refusal(@Nullable String older) {
    String advice = "Ask for a limit of " + entries.size() + " or less.";
    if (entries.isEmpty() || !messagesOnly) {
      advice =
          "Its first message alone is: "
              + (messagesOnly
                  ? "read the whole conversation, or export it."
                  : "read it in the harness.")
              + (older == null ? "" : " The older messages are at the cursor " + older);
    }
    return Checks.badArgument("This page of the transcript is over 20 MiB. " + advice);
  }

  private static boolean isEmpty(SessionEntry entry) {
    return switch (entry.kind()) {
      case TOOL_CALL, TOOL_RESULT, COMPACTION -> false;
      case USER, ASSISTANT, REASONING, CONTEXT -> entry.text().isBlank();
    };
  }

  private static TranscriptMessage message(SessionEntry entry) {
    boolean typed = entry.kind() == SessionEntry.Kind.USER;
    return TranscriptMessage.of(
        typed ? TranscriptMessage.Role.USER : TranscriptMessage.Role.ASSISTANT,
        entry.text(),
        entry.time().orElse(null));
  }
}
