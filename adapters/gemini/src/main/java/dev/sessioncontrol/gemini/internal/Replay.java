package dev.sessioncontrol.gemini.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Plays a file's records from the oldest on, to learn which messages stand and in what order.
 * Gemini CLI only appends: it writes a message again when it grows, and notes a patch, a removal, a
 * new order or a rewind.
 *
 * <p>To compress, it writes a summary, an acknowledgement and copies of the newest turns under new
 * ids, then removes all that went before. Here those stay, and each takes over the id of its copy.
 *
 * <p>A replay may start in the middle of the file. It then gives only the newest messages, on which
 * what it has not seen has no bearing.
 */
final class Replay {
  private static final int NONE = MessageIds.NONE;

  /** Gemini CLI rewrites only its last 50 messages, so a later one is known to be new. */
  private static final int MAY_BE_REWRITTEN = 64;

  /** How many messages may lie between the originals of two copies, such as notes on the screen. */
  private static final int MOST_NOT_COPIED = 32;

  private static final Set<String> KEYS =
      Set.of("id", "type", "model", "sessionId", "$rewindTo", "$patch", "$set");

  private final JsonLines lines;
  private final Deadline deadline;
  private final MessageIds ids = new MessageIds();
  private final Places places = new Places();
  private final BitSet dropped = new BitSet();
  private final BitSet answers = new BitSet();
  private final BitSet copied = new BitSet();
  private final BitSet summaries = new BitSet();
  private final BitSet damaged = new BitSet();

  /** The numbers of the messages, some of which have been dropped since. */
  private int[] order = new int[64];

  private int length;
  private int numbered;
  private int lastSummary = NONE;

  /** The first number that a replay of the whole file is sure to agree on. */
  private int sureFrom = MAY_BE_REWRITTEN;

  private Replay(Records records, Deadline deadline) {
    this.lines = records.lines();
    this.deadline = deadline;
  }

  /** Plays at least so many of the last bytes that the file had at a size. */
  static Outline of(Records records, long tail, long size, Deadline deadline) throws IOException {
    Line first = tail < size ? records.before(size - tail) : null;
    long from = first == null ? 0 : first.start();
    Replay replay = new Replay(records, deadline);
    for (Line line = records.at(from);
        line != null && line.start() < size;
        line = records.at(line.end())) {
      replay.play(new Line(line.start(), Math.min(line.end(), size)));
    }
    return replay.outline(new Line(from, size));
  }

  private Outline outline(Line replayed) {
    int first = replayed.start() == 0 ? 0 : length;
    while (first > 0 && order[first - 1] >= sureFrom) {
      first--;
    }
    int count = 0;
    for (int at = first; at < length; at++) {
      if (!dropped.get(order[at])) {
        order[count++] = order[at];
      }
    }
    return new Outline(replayed, Arrays.copyOf(order, count), places, summaries, damaged);
  }

  private void play(Line line) throws IOException {
    JsonNode record = parse(line);
    if (!record.isObject()) {
      if (!lines.isBlankOrUnfinished(line)) {
        damaged.set(add(line));
      }
    } else if (record.path("$rewindTo").isTextual()) {
      rewindTo(ids.find(record.path("$rewindTo").textValue()));
    } else if (record.path("$patch").isObject()) {
      patch(line, record.path("$patch"));
    } else if (record.path("id").isTextual()) {
      write(line, record);
    } else if (record.has("$set") || record.has("sessionId")) {
      Optional<JsonArray> list = array(line, "messages");
      if (list.isPresent()) {
        writeAll(list.get(), record.has("$set"));
      }
    }
  }

  /** Returns the message's number. One that is written again keeps its place. */
  private int write(Line place, JsonNode message) throws IOException {
    String id = message.path("id").textValue();
    int number = id == null ? NONE : ids.find(id);
    if (number == NONE) {
      number = Messages.isAcknowledgement(lines, place, message) ? acknowledge() : add(place);
      if (id != null) {
        ids.name(number, id);
      }
    } else if (!copied.get(number)) {
      places.write(number, place);
    }
    answers.set(number, message.hasNonNull("model"));
    return number;
  }

  private int add(Line place) {
    places.write(numbered, place);
    append(numbered);
    return numbered++;
  }

  /** Marks the message before an acknowledgement as a summary, which stands for both. */
  private int acknowledge() {
    if (length > 0) {
      lastSummary = order[length - 1];
      summaries.set(lastSummary);
    }
    return numbered++;
  }

  private void writeAll(JsonArray list, boolean inPlaceOfTheRest) throws IOException {
    IntStream.Builder listed = IntStream.builder();
    list.forEach(
        place -> {
          JsonNode message = parse(place);
          if (message.has("id") || message.has("type")) {
            int number = write(place, message);
            if (inPlaceOfTheRest) {
              listed.add(number);
            }
          }
          return true;
        });
    if (inPlaceOfTheRest) {
      int[] wanted = listed.build().toArray();
      BitSet rest = new BitSet();
      Arrays.stream(order, 0, length).filter(ids::knows).forEach(rest::set);
      Arrays.stream(wanted).forEach(rest::clear);
      remove(rest);
      reorder(wanted);
    }
  }

  private void patch(Line line, JsonNode patch) throws IOException {
    update(line, patch);
    Optional<JsonArray> updates = array(line, "updates");
    if (updates.isPresent()) {
      updates.get().forEach(place -> update(place, parse(place)));
    }
    int[] removed = numbersIn(line, "removeIds");
    BitSet known = new BitSet();
    Arrays.stream(removed).filter(number -> number != NONE).forEach(known::set);
    if (removed.length > 0 && !remove(known) && known.cardinality() < removed.length) {
      sureFrom = Math.max(sureFrom, numbered);
    }
    int[] wanted = numbersIn(line, "orderIds");
    if (wanted.length > 0) {
      reorder(wanted);
    }
  }

  private boolean update(Line place, JsonNode update) {
    int number = update.has("id") ? ids.find(update.path("id").asText()) : NONE;
    if (number != NONE) {
      places.patch(number, place);
    }
    return true;
  }

  /** Returns whether each message that may be a copy was traced to its original. */
  private boolean remove(BitSet removed) throws IOException {
    removed.stream().forEach(ids::forget);
    int firstCopy = length;
    while (firstCopy > 0 && !removed.get(order[firstCopy - 1])) {
      if (answers.get(order[--firstCopy])) {
        // A copy names no model, so nothing was written again for this removal.
        firstCopy = length;
        break;
      }
    }
    boolean traced = firstCopy == length || keepOriginals(firstCopy, removed);
    removed.stream()
        .filter(number -> number >= lastSummary && !ids.knows(number))
        .forEach(dropped::set);
    while (length > 0 && dropped.get(order[length - 1])) {
      length--;
    }
    return traced;
  }

  /**
   * Puts removed messages in the place of their copies, which have no time, model or tokens of
   * their own. Outside a compression, that takes an original for every one.
   */
  private boolean keepOriginals(int firstCopy, BitSet removed) throws IOException {
    int[] candidates = Arrays.stream(order, 0, firstCopy).filter(removed::get).toArray();
    int[] copies = Arrays.stream(order, firstCopy, length).filter(ids::knows).toArray();
    boolean compressed = Arrays.stream(copies).anyMatch(number -> number == lastSummary);
    int[] originals = new int[copies.length];
    boolean traced = true;
    int end = candidates.length;
    for (int i = copies.length - 1; i >= 0; i--) {
      int at = lastAlike(copies[i], candidates, end);
      if (at == NONE && !compressed) {
        return false;
      }
      traced &= at != NONE || copies[i] == lastSummary;
      originals[i] = at == NONE ? NONE : candidates[at];
      end = at == NONE ? end : at;
    }
    for (int i = 0; i < copies.length; i++) {
      if (originals[i] != NONE) {
        ids.handOver(copies[i], originals[i]);
        copied.set(originals[i]);
        dropped.set(copies[i]);
      }
    }
    return traced;
  }

  private int lastAlike(int copy, int[] candidates, int end) throws IOException {
    String likeness = likeness(copy);
    for (int at = end - 1; at >= Math.max(0, end - MOST_NOT_COPIED); at--) {
      if (likeness.equals(likeness(candidates[at]))) {
        return at;
      }
    }
    return NONE;
  }

  private String likeness(int number) throws IOException {
    deadline.check("reading a transcript");
    return Messages.likeness(lines.parse(places.version(number), Messages.KEYS.named()));
  }

  /** Moves messages to the end, in this order. What a compression has settled stays. */
  private void reorder(int[] wanted) {
    BitSet standing = new BitSet();
    Arrays.stream(order, 0, length).forEach(standing::set);
    BitSet moved = new BitSet();
    Arrays.stream(wanted)
        .filter(number -> number > lastSummary && standing.get(number))
        .forEach(moved::set);
    int before = length;
    length = 0;
    for (int at = 0; at < before; at++) {
      if (!moved.get(order[at]) && !dropped.get(order[at])) {
        append(order[at]);
      }
    }
    for (int number : wanted) {
      if (number != NONE && moved.get(number)) {
        moved.clear(number);
        append(number);
      }
    }
    sureFrom = Math.max(sureFrom, numbered);
  }

  /**
   * Takes back a message and all after it. An id that is not known takes back everything, as in
   * Gemini CLI, unless a damaged line may have held it.
   */
  private void rewindTo(int target) {
    int first = target;
    if (target == NONE) {
      first = damaged.length() - 1;
      sureFrom = Math.max(sureFrom, numbered);
    }
    int end = length - 1;
    while (end >= 0 && order[end] != first) {
      end--;
    }
    boolean summaryWent = false;
    while (length > Math.max(end, 0)) {
      int number = order[--length];
      // To Gemini CLI, a summary comes before the copies that were written with it.
      if (number != lastSummary || target == NONE || !copied.get(target)) {
        ids.forget(number);
      }
      damaged.clear(number);
      summaryWent |= number == lastSummary;
    }
    if (summaryWent && ids.knows(lastSummary)) {
      append(lastSummary);
    } else if (summaryWent) {
      lastSummary = NONE;
    }
  }

  private void append(int number) {
    if (length == order.length) {
      order = Arrays.copyOf(order, length + length / 4);
    }
    order[length++] = number;
  }

  private int[] numbersIn(Line line, String key) throws IOException {
    IntStream.Builder numbers = IntStream.builder();
    Optional<JsonArray> list = array(line, key);
    if (list.isPresent()) {
      list.get()
          .forEach(
              id -> {
                numbers.add(ids.find(parse(id).asText()));
                return true;
              });
    }
    return numbers.build().toArray();
  }

  private Optional<JsonArray> array(Line line, String key) throws IOException {
    return lines.contains(line, '"' + key + '"')
        ? JsonArray.find(lines, line, key)
        : Optional.empty();
  }

  private JsonNode parse(Line place) throws IOException {
    deadline.check("reading a transcript");
    return lines.parse(place, KEYS);
  }
}
