package dev.sessioncontrol.claudecode.internal;

import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.claudecode.internal.Link.Role;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Fills one page from the live branch of a transcript: the chain from its leaf to its first prompt,
 * through every compaction, and what hangs beside that chain but is a part of it.
 */
final class Branch {
  static final String DOING = "reading a transcript";

  /** An offset, then what the walk knew there. The position of 0.1.0 is the offset alone. */
  private static final Pattern POSITION =
      Pattern.compile("(?s)(\\d+)(?::(\\d{1,18}):(-?\\d{1,10}):(.*))?");

  /** Takes the next older record of the branch, and returns whether more are wanted. */
  interface Taker {
    boolean take(Link link, Line line, StoredRecord record) throws IOException;
  }

  private record Place(Link link, String position) {}

  private final RecordLog log;
  private final Tree tree;
  private final TranscriptCollector page;
  private final Deadline deadline;

  /** The next record of the chain; null once its root is reached. */
  private @Nullable String wanted = Tree.ANY;

  private boolean wantedIsThere = true;
  private boolean damaged;
  private long reached;
  private long childStart;
  private long childEnd;
  private String child = Tree.ANY;
  private Tree.Stretch stretch = new Tree.Stretch(Long.MAX_VALUE, false);

  /** The hash of the call whose tokens were given. Each line of a call repeats them. */
  private long counted;

  /** The last line of a call, while none of its lines has given an entry. Its count is final. */
  private @Nullable Place silent;

  /** The record whose late ancestors were last looked for, and what was found. */
  private String lateOf = Tree.ANY;

  private Tree.Late late = new Tree.Late(Set.of(), Tree.ANY);

  private Branch(RecordLog log, Tree tree, TranscriptCollector page, Deadline deadline) {
    this.log = log;
    this.tree = tree;
    this.page = page;
    this.deadline = deadline;
  }

  static ConversationReader open(Path file) {
    RecordLog opened = RecordLog.open(file, Messages.KEYS);
    Tree tree = new Tree(opened.lines());
    return opened.reader(
        (log, page, deadline) -> {
          Branch branch = new Branch(log, tree, page, deadline);
          branch.fill(branch::offer);
        });
  }

  /**
   * Visits the records of the branch from its leaf, and returns whether none was lost among them.
   */
  static boolean walk(Path file, Taker taker, Deadline deadline) {
    TranscriptCollector losses = TranscriptCollector.ofEntries(null, 1);
    try (RecordLog log = RecordLog.open(file, Messages.KEYS)) {
      new Branch(log, new Tree(log.lines()), losses, deadline).fill(taker);
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
    return losses.entries().isEmpty();
  }

  private void fill(Taker taker) throws IOException {
    if (page.position().isPresent()) {
      resume(page.position().get());
    } else {
      reached = log.lines().size();
      wanted = tree.leaf(reached, deadline);
    }
    if (wanted != null
        && log.backwards(reached, page, deadline, (line, record) -> visit(line, record, taker))
        && !wantedIsThere) {
      skipLateAncestors();
      noteMissing(reached > 0);
    }
  }

  private void resume(String position) throws IOException {
    Matcher parts = POSITION.matcher(position);
    if (!parts.matches()) {
      throw TranscriptCollector.stalePosition();
    }
    reached = log.end(Optional.of(parts.group(1)));
    if (parts.group(2) != null) {
      stretch = new Tree.Stretch(Long.parseLong(parts.group(2)), true);
      counted = Long.parseLong(parts.group(3));
      wanted = parts.group(4);
    }
  }

  private String position(Line line) {
    long liveFrom = stretch.live() ? Math.min(stretch.start(), line.end()) : line.end();
    return RecordLog.position(line) + ":" + liveFrom + ":" + counted + ":" + wanted;
  }

  private boolean visit(Line line, StoredRecord record, Taker taker) throws IOException {
    if (line.end() < reached) {
      damaged = true;
      silent = null;
    }
    reached = line.start();
    Link link = tree.link(record.preview());
    if (link.role() != Role.OTHER) {
      bridgeBreak(link, line);
    }
    String next = wanted;
    if (next == null) {
      return false;
    }
    boolean onChain =
        link.has(next)
            || (next.equals(Tree.ANY) && link.role() != Role.OTHER && !link.id().isEmpty());
    if (link.role() != Role.OTHER
        && (onChain || isLive(link, line, next) || isLiveOutOfOrder(link, line, next))
        && !taker.take(link, line, record)) {
      return false;
    }
    if (onChain) {
      boolean compacted = link.role() == Role.BOUNDARY && link.parent() == null;
      boolean sequel = Tree.ANY.equals(link.parent());
      if (compacted) {
        wanted = tree.before(link, line, deadline);
      } else {
        wanted = sequel ? tree.leaf(line.start(), deadline) : link.parent();
      }
      wantedIsThere = compacted || sequel;
      damaged = false;
      child = link.id();
      childStart = line.start();
      childEnd = line.end();
    }
    return wanted != null;
  }

  /** Where a parent is damaged or was never written, the leaf of that time takes its place. */
  private void bridgeBreak(Link link, Line line) throws IOException {
    String next = wanted;
    if (!wantedIsThere
        && next != null
        && !link.has(next)
        && !tree.holds(next, line.end(), deadline)) {
      String older = skipLateAncestors();
      if (older.equals(next)
          || older.equals(Tree.ANY)
          || !tree.holds(older, childStart, deadline)) {
        noteMissing(false);
        silent = null;
        wanted = tree.leaf(childStart, deadline);
      }
      if (!stretch.live()) {
        // It was judged by a chain that ended at the break.
        stretch = new Tree.Stretch(Long.MAX_VALUE, false);
      }
    }
    wantedIsThere = true;
  }

  /** Returns the record that is wanted once those are left out that the walk has passed already. */
  private String skipLateAncestors() throws IOException {
    Tree.Late passed = tree.lateAncestors(child, childEnd, deadline);
    String next = requireNonNullElse(wanted, Tree.ANY);
    String older = passed.ids().contains(next) ? passed.next() : next;
    wanted = older;
    return older;
  }

  /** A damaged line has been noted already, and is most likely the record in question. */
  private void noteMissing(boolean damagedSince) throws IOException {
    String id = wanted;
    if (id != null && !id.equals(Tree.ANY) && !damaged && !damagedSince) {
      String why = tree.holds(id, log.lines().size(), deadline) ? " has out of order" : " lacks";
      page.passOver("the record " + Text.quoted(id) + ", which " + log.file() + why);
    }
  }

  /** Returns whether a record that is not on the chain belongs to the conversation. */
  private boolean isLive(Link link, Line line, String next) throws IOException {
    if (link.id().isEmpty()) {
      return true;
    }
    return switch (link.role()) {
      case ANSWER, COMPANION -> goesWithLiveCall(line, next);
      case RESULT ->
          goesWithLiveCall(line, next)
              || (link.parent() != null
                  && tree.leadsTo(link.parent(), next, line.start(), deadline));
      case SUMMARY -> tree.isPreserved(next, line.start(), deadline);
      case PROMPT, BOUNDARY, SYSTEM, OTHER -> false;
    };
  }

  /**
   * Returns whether a record is a parent that was written after its child, as a hook's may be, or
   * goes with a call to which only such a parent leads. It is given where it was written.
   */
  private boolean isLiveOutOfOrder(Link link, Line line, String next) throws IOException {
    if (!next.equals(lateOf)) {
      late = tree.lateAncestors(next, line.start(), deadline);
      lateOf = next;
    }
    if (late.ids().contains(link.id())) {
      return !tree.holds(link.id(), line.start(), deadline);
    }
    return !late.ids().isEmpty()
        && (link.role() == Role.RESULT
            || link.role() == Role.ANSWER
            || link.role() == Role.COMPANION)
        && tree.stretch(line.end(), late.next(), deadline).live();
  }

  private boolean goesWithLiveCall(Line line, String next) throws IOException {
    if (line.start() < stretch.start()) {
      stretch = tree.stretch(line.end(), next, deadline);
    }
    return stretch.live();
  }

  /** Gives the tokens of a call to the last of its lines that has an entry of the model's. */
  private boolean offer(Link link, Line line, StoredRecord record) throws IOException {
    Place last =
        silent != null && silent.link().call().equals(link.call())
            ? silent
            : new Place(link, position(line));
    silent = null;
    // A prompt in mid-turn may be written between two lines of one call.
    if (link.startsAnew() && !Prompts.isQueued(link.json())) {
      counted = 0;
    }
    if (link.role() != Role.ANSWER || (counted != 0 && counted == link.call().hashCode())) {
      return record.offer(json -> Messages.entries(json, null), last.position());
    }
    TokenCounts tokens = Messages.tokens(last.link().json());
    List<SessionEntry> entries = Messages.entries(link.json(), tokens);
    if (entries.isEmpty()) {
      silent = last;
    } else if (entries.stream().anyMatch(entry -> entry.tokens().isPresent())) {
      counted = link.call().hashCode();
    }
    return record.offer(json -> Messages.entries(json, tokens), last.position());
  }
}
