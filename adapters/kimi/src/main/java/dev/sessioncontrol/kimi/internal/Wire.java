package dev.sessioncontrol.kimi.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import dev.sessioncontrol.support.internal.conversation.StoredRecord;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Pages backwards through the log of a session's main agent. An undo leaves its turns in place,
 * with a record after them that counts them. A position is an offset, and how many turns before it
 * are undone.
 */
final class Wire {
  static final String AGENTS = "agents";
  static final String FILE = "wire.jsonl";
  static final String MAIN = AGENTS + "/main/" + FILE;

  private static final Pattern POSITION = Pattern.compile("(\\d+)-(\\d{1,18})");
  private static final Set<String> KEYS_OF_A_STEP =
      Set.of(
          "type event model usage inputOther output inputCacheRead inputCacheCreation"
              .split(" ", -1));

  private final RecordLog log;
  private final TranscriptCollector page;
  private final Deadline deadline;
  private long turnsToDrop;
  private String droppedPrompt = "";

  private Wire(RecordLog log, TranscriptCollector page, Deadline deadline) {
    this.log = log;
    this.page = page;
    this.deadline = deadline;
  }

  static Path of(Path session) {
    return session.resolve(MAIN);
  }

  /** A session has no log before its first prompt. */
  static ConversationReader open(Path session) {
    if (!StoreFiles.exists(of(session))) {
      return (page, deadline) -> {
        if (page.position().isPresent()) {
          throw TranscriptCollector.stalePosition();
        }
      };
    }
    return RecordLog.open(of(session), Records.KEYS)
        .reader((log, page, deadline) -> new Wire(log, page, deadline).fillPage());
  }

  /** Hands on each record that is not undone, newest first, for as long as more are wanted. */
  static void visitLive(Path session, Deadline deadline, Predicate<JsonNode> visitor) {
    try (RecordLog log = RecordLog.open(of(session), Records.KEYS)) {
      new Wire(log, TranscriptCollector.ofEntries(null, 1), deadline)
          .walk(log.lines().size(), (line, record) -> visitor.test(record.preview()));
    } catch (IOException e) {
      throw StoreErrors.unreadable(of(session), e);
    }
  }

  /** Refuses a log whose first line states a later major version. */
  static void checkFormat(JsonLines lines, Path file) throws IOException {
    Line first = lines.lineAt(0);
    if (first != null) {
      JsonNode version = lines.parse(first, Set.of("protocol_version")).path("protocol_version");
      KimiHarness.GENERATIONS.checkFormat(file, (long) version.asDouble(), 1);
    }
  }

  private void fillPage() throws IOException {
    Matcher position = POSITION.matcher(page.position().orElse(log.lines().size() + "-0"));
    if (!position.matches()) {
      throw TranscriptCollector.stalePosition();
    }
    turnsToDrop = Long.parseLong(position.group(2));
    walk(log.end(page.position().map(whole -> position.group(1))), this::offer);
  }

  private void walk(long end, RecordLog.Visitor visitor) throws IOException {
    checkFormat(log.lines(), log.file());
    log.backwards(
        end,
        page,
        deadline,
        (line, record) -> isUndone(record.preview()) || visitor.visit(line, record));
  }

  /**
   * An undo spares what was injected, unless that was put before a prompt for that prompt's sake.
   */
  private boolean isUndone(JsonNode record) {
    if (Records.type(record).equals("context.undo")) {
      turnsToDrop += Math.max(0, record.path("count").asInt());
    } else if (Records.stopsUndo(record)) {
      turnsToDrop = 0;
    } else if (Records.isInjection(record)) {
      return droppedPrompt.equals(Json.text(record.at("/message/origin/ownerPromptId")));
    } else if (turnsToDrop > 0 && Records.startsTurn(record)) {
      turnsToDrop--;
      droppedPrompt = record.at("/message/id").asText();
      return true;
    }
    return turnsToDrop > 0;
  }

  private boolean offer(Line line, StoredRecord record) throws IOException {
    String position = line.end() + "-" + turnsToDrop;
    if (!page.wants(SessionEntry.Kind.TOOL_CALL) || !Records.isFromModel(record.preview())) {
      return record.offer(json -> Records.entries(json).toList(), position);
    }
    String model = modelBefore(line);
    TokenCounts tokens = tokensAfter(line);
    return record.offer(json -> Records.entries(json).madeBy(model, tokens), position);
  }

  /** Returns the model that the step of a line sent its request to. */
  private @Nullable String modelBefore(Line line) throws IOException {
    JsonLines lines = log.lines();
    for (Line at = lines.lineBefore(line.start()); at != null; at = lines.lineBefore(at.start())) {
      JsonNode record = glanceAt(at);
      if (Set.of("llm.request", "step.begin").contains(Records.type(record))) {
        return Json.text(record.path("model"));
      }
    }
    return null;
  }

  /** Returns the tokens of a line's step, if that line is the last that the model made in it. */
  private @Nullable TokenCounts tokensAfter(Line line) throws IOException {
    JsonLines lines = log.lines();
    for (Line at = lines.lineAt(line.end()); at != null; at = lines.lineAt(at.end())) {
      JsonNode record = glanceAt(at);
      if (Records.isFromModel(record) || Records.type(record).startsWith("step.")) {
        return Records.tokens(record.at("/event/usage"));
      }
    }
    return null;
  }

  private JsonNode glanceAt(Line line) throws IOException {
    deadline.check("reading a transcript");
    return log.lines().parse(line, KEYS_OF_A_STEP);
  }
}
