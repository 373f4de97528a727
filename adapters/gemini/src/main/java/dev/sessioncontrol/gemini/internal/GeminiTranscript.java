package dev.sessioncontrol.gemini.internal;

import static dev.sessioncontrol.SessionEntry.Kind.TOOL_CALL;
import static dev.sessioncontrol.SessionEntry.Kind.TOOL_RESULT;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Pages through a conversation. A position holds the size that the file had for the first page, so
 * that what is appended meanwhile neither repeats nor hides a message, and then how many messages
 * lie after it.
 */
final class GeminiTranscript {
  private static final Pattern POSITION = Pattern.compile("(\\w+):(\\d{1,18})-(\\d{1,9})");

  /** Notes on the screen may lie between calls and the message with their results. */
  private static final int RESULTS_WITHIN = 32;

  private final RecordLog log;
  private final Records records;
  private final String name;
  private final AtomicReference<SoftReference<Outline>> remembered;
  private @Nullable Outline outline;

  private GeminiTranscript(RecordLog log, AtomicReference<SoftReference<Outline>> remembered) {
    this.log = log;
    this.records = new Records(log.file(), log.lines());
    this.name = Integer.toHexString(StoreFiles.name(log.file()).hashCode());
    this.remembered = remembered;
  }

  /**
   * Opens a file.
   *
   * @param remembered the outline that an earlier reader made of this very file. Each page of a
   *     transcript has a reader of its own, and would else replay all that is newer
   */
  static ConversationReader open(Path file, AtomicReference<SoftReference<Outline>> remembered) {
    RecordLog log = RecordLog.open(file, Messages.KEYS);
    GeminiTranscript transcript = new GeminiTranscript(log, remembered);
    return log.reader((same, page, deadline) -> transcript.read(page, deadline));
  }

  private void read(TranscriptCollector page, Deadline deadline) throws IOException {
    long now = records.size();
    Matcher position = POSITION.matcher(page.position().orElse(name + ":" + now + "-0"));
    if (!position.matches() || !position.group(1).equals(name)) {
      throw TranscriptCollector.stalePosition();
    }
    long size = Long.parseLong(position.group(2));
    // An older file is written anew on every change.
    if (!log.lines().isLineEnd(size) || (records.legacy() && size != now)) {
      throw TranscriptCollector.stalePosition();
    }
    int first = Integer.parseInt(position.group(3));
    Outline known = outlineAt(size, page, deadline);
    for (int age = first; ; age++) {
      deadline.check("reading a transcript");
      if (age >= known.count()) {
        known = keep(known.reaching(age, records, deadline));
      }
      if (age >= known.count() && age == first && page.position().isPresent()) {
        throw TranscriptCollector.stalePosition();
      }
      if (age >= known.count() || !offer(known, age, page)) {
        return;
      }
    }
  }

  private Outline outlineAt(long size, TranscriptCollector page, Deadline deadline)
      throws IOException {
    Outline known = outline == null ? Objects.requireNonNull(remembered.get()).get() : outline;
    boolean wholeIsWanted = page.wants(TOOL_CALL);
    if (known != null && known.size() == size && (known.isWhole() || !wholeIsWanted)) {
      return keep(known);
    }
    return keep(
        wholeIsWanted
            ? Replay.of(records, size, size, deadline)
            : Outline.ofTail(records, size, deadline));
  }

  private Outline keep(Outline made) {
    outline = made;
    remembered.set(new SoftReference<>(made));
    return made;
  }

  private boolean offer(Outline known, int age, TranscriptCollector page) throws IOException {
    List<Line> places = known.places(age);
    if (known.isDamaged(age)) {
      log.passOver(places.get(0), page);
      return true;
    }
    long size = places.stream().mapToLong(Line::length).sum();
    StoredRecord record =
        new StoredRecord(
            (keys, longest) -> records.patched(places, keys, longest), size, Messages.KEYS, page);
    Set<String> answeredLater =
        page.wants(TOOL_RESULT) && record.preview().has("toolCalls")
            ? answeredAfter(known, age)
            : Set.of();
    return record.offer(
        json ->
            known.isSummary(age) ? Messages.summary(json) : Messages.entries(json, answeredLater),
        name + ":" + known.size() + "-" + age);
  }

  /** A result is stored with its call, and by later releases again as the user's next message. */
  private Set<String> answeredAfter(Outline known, int age) throws IOException {
    Set<String> calls = new HashSet<>();
    for (int later = age - 1; later >= Math.max(0, age - RESULTS_WITHIN); later--) {
      JsonNode message = log.lines().parse(known.places(later).get(0), Messages.KEYS.named());
      if (Messages.isFromModel(message)) {
        break;
      }
      calls.addAll(Messages.answeredIn(message));
    }
    return calls;
  }
}
