package dev.sessioncontrol.gemini.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.ShortStrings;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The start of one of Gemini CLI's own files. It only appends, so the file up to a prompt is the
 * conversation as it was before that was typed, with later rewinds and compressions undone.
 *
 * @param length how many bytes of the file are taken
 * @param isAbridged whether a compression in them has replaced messages, which the import then
 *     leaves out
 */
record Excerpt(Path file, long length, boolean isAbridged, Optional<String> title)
    implements SessionFile {

  /**
   * Finds the end of what a fork is to have.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT} if no start of the file has just that
   */
  static Excerpt of(Path file, ForkSource source, Optional<String> title, Deadline deadline) {
    source.requireWholeTurns();
    boolean isWhole = source.messagesLeftOut() == 0;
    Checks.require(
        !ChatFile.isLegacy(file) || (isWhole && title.isEmpty()),
        "A conversation in Gemini CLI's older format is forked only whole and with no title. Fork"
            + " it so, and then fork the fork.");
    return JsonLines.read(
        file,
        lines -> {
          Records records = new Records(file, lines);
          long length = new Reading(records, lines.size(), deadline).end(source.promptsLeftOut());
          Reading kept = new Reading(records, length, deadline);
          Checks.require(
              isWhole || kept.messagesFrom(0) == source.messagesKept(),
              "Gemini CLI has rewritten this conversation since, so it cannot be cut after message "
                  + source.messagesKept()
                  + ". Fork it whole, and /rewind in the fork.");
          return new Excerpt(file, length, kept.hasReplacedMessages(), title);
        });
  }

  @Override
  public void writeTo(Writer out, Deadline deadline) throws IOException {
    try (JsonLines lines = JsonLines.open(file);
        Reader in = new InputStreamReader(lines.bytes(new Line(0, length)), UTF_8)) {
      char[] buffer = new char[64 * 1024];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        deadline.check("copying the conversation");
        out.write(buffer, 0, count);
      }
    }
    if (title.isPresent()) {
      ObjectNode change = Json.object().set("$set", Json.object().put("summary", title.get()));
      out.write("\n" + Json.write(change) + "\n");
    }
  }

  @Override
  public void addNotices(Snapshot.Builder snapshot) {
    if (isAbridged) {
      snapshot.notice(
          Notice.NOT_COPIED,
          "Of the messages that a compression has replaced, the fork has only the summary.");
    }
  }

  /** The messages that stand in the first bytes of a file. The newest has the age 0. */
  private static final class Reading {
    private final Records records;
    private final Outline outline;
    private final Deadline deadline;

    Reading(Records records, long size, Deadline deadline) throws IOException {
      this.records = records;
      this.outline = Replay.of(records, size, size, deadline);
      this.deadline = deadline;
    }

    /**
     * Returns where the last so many prompts start. A compression just before is left out with
     * them, since it may have replaced every message.
     */
    long end(int promptsLeftOut) throws IOException {
      long end = outline.size();
      int age = 0;
      for (long prompts = 0; prompts < promptsLeftOut && age < outline.count(); age++) {
        prompts += count(age, kind -> kind == SessionEntry.Kind.USER);
        end = startOf(age, outline.size());
      }
      for (; age < outline.count() && count(age, SessionEntry.Kind::isMessage) == 0; age++) {
        end = outline.isSummary(age) ? startOf(age, end) : end;
      }
      return end;
    }

    long messagesFrom(int youngest) throws IOException {
      long messages = 0;
      for (int age = youngest; age < outline.count(); age++) {
        messages += count(age, SessionEntry.Kind::isMessage);
      }
      return messages;
    }

    boolean hasReplacedMessages() throws IOException {
      for (int age = 0; age < outline.count(); age++) {
        if (outline.isSummary(age)) {
          return messagesFrom(age) > 0;
        }
      }
      return false;
    }

    /** A message that was written in a list with others has no line of its own to cut at. */
    private long startOf(int age, long otherwise) throws IOException {
      long start = outline.places(age).get(0).start();
      return !records.legacy() && records.lines().isLineEnd(start) ? start : otherwise;
    }

    private long count(int age, Predicate<SessionEntry.Kind> wanted) throws IOException {
      deadline.check("looking for the cut");
      if (outline.isDamaged(age) || outline.isSummary(age)) {
        return 0;
      }
      JsonNode message =
          records.patched(
              outline.places(age), Messages.KEYS.named()::contains, ShortStrings.PREVIEW);
      return Messages.entries(message, Set.of()).stream()
          .map(SessionEntry::kind)
          .filter(wanted)
          .count();
    }
  }
}
