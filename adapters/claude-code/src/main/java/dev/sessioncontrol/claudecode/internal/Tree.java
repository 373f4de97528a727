package dev.sessioncontrol.claudecode.internal;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.claudecode.internal.Link.Role;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.RecordIds;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Answers questions about the tree of a transcript's records, by looking at those before a place.
 * The chain is the path from the leaf through its parents. Not thread-safe.
 */
final class Tree {
  /** Stands for the id of whichever record comes next. */
  static final String ANY = "";

  private static final int RECORDS_BEFORE_FIRST_ANSWER = 100;

  /** How many lines after its child a parent is still found. */
  private static final int NEAR = 8;

  /**
   * The records back to an offset, which share a fate.
   *
   * @param live whether they go with a call of the model that is on the chain
   */
  record Stretch(long start, boolean live) {}

  /**
   * The ancestors of a record that were written after one of their descendants.
   *
   * @param next the record with which the chain goes on after the first run of them; {@link #ANY}
   *     if they name none
   */
  record Late(Set<String> ids, String next) {}

  private final JsonLines lines;
  private final RecordIds ids;
  private @Nullable Boolean ofSubagent;
  private @Nullable Boolean flat;

  Tree(JsonLines lines) {
    this.lines = lines;
    this.ids = new RecordIds(lines, "uuid");
  }

  /** Older releases wrote a subagent's records between those of its conversation. */
  Link link(JsonNode record) throws IOException {
    Link link = Link.of(record);
    if (link.parent() == null && !link.id().isEmpty() && !isRoot(link)) {
      link = link.asSequel();
    }
    return record.path("isSidechain").asBoolean() && !isOfSubagent() ? link.asBookkeeping() : link;
  }

  boolean holds(String id, long end, Deadline deadline) throws IOException {
    return ids.before(id, end, deadline) != null;
  }

  /**
   * Returns the id of the record that was the leaf when the file ended at an offset; null if all
   * had been rewound. That is the last one, unless a rewind has noted another since.
   */
  @Nullable String leaf(long end, Deadline deadline) throws IOException {
    Older older = new Older(end, deadline);
    for (Link link = older.next(); link != null; link = older.next()) {
      JsonNode json = link.json();
      if (json.path("type").asText().equals(Note.LAST_PROMPT.type)
          && json.path("explicit").asBoolean()) {
        String chosen = Json.text(json.path("leafUuid"));
        if (json.path("leafUuid").isNull()
            || (chosen != null && holds(chosen, older.offset, deadline))) {
          return chosen;
        }
      } else if (link.role() != Role.OTHER && !isStray(link, older.offset, deadline)) {
        return link.id();
      }
    }
    return ANY;
  }

  /**
   * Returns the stretch that ends at an offset, off the chain. Each result of a tool is a child of
   * its call, so of several at once only one is on the chain. All that was written from a live call
   * of the model up to the next call or prompt is live.
   *
   * @param wanted the next record of the chain
   */
  Stretch stretch(long end, String wanted, Deadline deadline) throws IOException {
    Older older = new Older(end, deadline);
    String next = wanted;
    String call = null;
    long callStart = end;
    for (Link link = older.next(); link != null && !link.startsAnew(); link = older.next()) {
      boolean onChain = next != null && link.has(next);
      if (link.role() == Role.ANSWER) {
        if (call != null && !call.equals(link.call())) {
          return new Stretch(callStart, false);
        }
        if (onChain) {
          return new Stretch(older.offset, true);
        }
        call = link.call();
        callStart = older.offset;
      } else if (onChain) {
        next = link.parent();
      }
    }
    return new Stretch(older.offset, false);
  }

  /** Returns whether the chain, which goes on with the wanted record, leads to another one. */
  boolean leadsTo(String id, String wanted, long end, Deadline deadline) throws IOException {
    Line line = ids.before(id, end, deadline);
    if (line == null) {
      return false;
    }
    Older older = new Older(end, deadline);
    String next = wanted;
    while (next != null && !next.equals(id) && older.offset > line.end()) {
      Link link = older.next();
      if (link != null && link.has(next)) {
        next = link.parent();
      }
    }
    return id.equals(next);
  }

  /** Returns the late ancestors near the last record with an id that lies before an offset. */
  Late lateAncestors(String id, long end, Deadline deadline) throws IOException {
    Line own = id.equals(ANY) ? null : ids.before(id, end, deadline);
    if (own == null) {
      return new Late(Set.of(), ANY);
    }
    Map<String, Line> near = near(own, deadline);
    Set<String> late = new HashSet<>();
    String next = ANY;
    boolean firstRun = true;
    long oldest = own.start();
    String parent = read(own).parent();
    for (Line line = near.remove(parent); line != null; line = near.remove(parent)) {
      Link link = read(line);
      parent = link.parent();
      if (line.start() < oldest) {
        oldest = line.start();
        firstRun = late.isEmpty();
      } else {
        late.add(link.id());
        next = firstRun ? requireNonNullElse(parent, ANY) : next;
      }
    }
    return new Late(late, next);
  }

  /** Returns the lines on both sides of one, by their ids. Of two with one id, the older counts. */
  private Map<String, Line> near(Line middle, Deadline deadline) throws IOException {
    Map<String, Line> near = new HashMap<>();
    Line older = middle;
    Line newer = middle;
    for (int i = 0; i < NEAR; i++) {
      deadline.check(Branch.DOING);
      older = older == null ? null : lines.lineBefore(older.start());
      newer = newer == null ? null : lines.lineAt(newer.end());
      if (older != null) {
        near.put(read(older).id(), older);
      }
      if (newer != null) {
        near.putIfAbsent(read(newer).id(), newer);
      }
    }
    near.remove(ANY);
    return near;
  }

  /**
   * Returns whether the compaction before an offset kept a record. To Claude Code that then lies
   * after the summary, so the conversation may go on from it.
   */
  boolean isPreserved(String id, long end, Deadline deadline) throws IOException {
    Older older = new Older(end, deadline);
    Link link = older.next();
    while (link != null && !link.startsAnew()) {
      link = older.next();
    }
    return link != null && Preserved.by(link).ids().contains(id);
  }

  /** Returns the record with which the chain goes on before a compaction; null if none does. */
  @Nullable String before(Link boundary, Line line, Deadline deadline) throws IOException {
    Preserved preserved = Preserved.by(boundary);
    if (boundary.has(preserved.anchor())) {
      // The start was kept and the rest summed up, and the boundary names only the start.
      return leaf(line.start(), deadline);
    }
    String last = boundary.json().path("logicalParentUuid").asText("");
    if (!preserved.ids().isEmpty()) {
      Line head = ids.before(preserved.ids().get(0), line.start(), deadline);
      if (head != null && isStoredAgain(preserved, line.end(), deadline)) {
        return read(head).parent();
      }
      last = preserved.ids().get(preserved.ids().size() - 1);
    }
    return !last.isEmpty() && holds(last, line.start(), deadline)
        ? last
        : leaf(line.start(), deadline);
  }

  private boolean isStoredAgain(Preserved preserved, long start, Deadline deadline)
      throws IOException {
    for (Line line = lines.lineAt(start); line != null; line = lines.lineAt(line.end())) {
      deadline.check(Branch.DOING);
      Link link = read(line);
      if (link.has(preserved.ids().get(0))) {
        return true;
      }
      if (link.startsAnew() || link.role() == Role.ANSWER) {
        break;
      }
    }
    return false;
  }

  /**
   * Returns whether a record is no leaf though it is the last: it hangs on no message, or on a
   * result that came after the conversation had moved on.
   */
  private boolean isStray(Link last, long start, Deadline deadline) throws IOException {
    Older older = new Older(start, deadline);
    boolean ofResult = false;
    boolean movedOn = false;
    Link reached = last;
    while (!reached.id().isEmpty() && !reached.startsAnew() && reached.role() != Role.ANSWER) {
      ofResult |= reached.role() == Role.RESULT;
      String parent = reached.parent();
      if (parent == null || parent.equals(ANY) || !holds(parent, older.offset, deadline)) {
        return parent == null;
      }
      Link link = older.next();
      while (link != null && !link.has(parent)) {
        movedOn |= link.role() == Role.PROMPT;
        link = older.next();
      }
      reached = requireNonNullElse(link, reached);
    }
    return ofResult && movedOn;
  }

  /** Returns whether a record with no parent starts anew, and so abandons all before it. */
  private boolean isRoot(Link link) throws IOException {
    return link.role() == Role.BOUNDARY
        || (link.role() != Role.SUMMARY && link.json().has("parentUuid") && !isFlat());
  }

  /** Returns whether the writer names no parents at all: the answer to a first prompt has none. */
  private boolean isFlat() throws IOException {
    if (flat == null) {
      boolean prompted = false;
      flat = false;
      Line line = lines.lineAt(0);
      for (int seen = 0; line != null && seen < RECORDS_BEFORE_FIRST_ANSWER; seen++) {
        Link link = Link.of(parse(line));
        if (link.role() == Role.ANSWER) {
          flat = prompted && link.parent() == null && !link.id().isEmpty();
          break;
        }
        prompted |= link.role() == Role.PROMPT;
        line = lines.lineAt(line.end());
      }
    }
    return flat;
  }

  private boolean isOfSubagent() throws IOException {
    if (ofSubagent == null) {
      Line first = lines.lineAt(0);
      ofSubagent = first != null && parse(first).path("isSidechain").asBoolean();
    }
    return ofSubagent;
  }

  private Link read(Line line) throws IOException {
    return link(parse(line));
  }

  private JsonNode parse(Line line) throws IOException {
    return lines.parse(line, Messages.KEYS.named());
  }

  /** Goes through the records before an offset, newest first. */
  private final class Older {
    private final Deadline deadline;
    private long offset;

    Older(long end, Deadline deadline) {
      this.offset = end;
      this.deadline = deadline;
    }

    @Nullable Link next() throws IOException {
      deadline.check(Branch.DOING);
      Line line = lines.lineBefore(offset);
      if (line == null) {
        return null;
      }
      offset = line.start();
      return read(line);
    }
  }
}
