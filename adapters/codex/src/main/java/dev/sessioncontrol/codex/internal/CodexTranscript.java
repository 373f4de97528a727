package dev.sessioncontrol.codex.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonTranscript;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.support.internal.store.Zstd;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a thread's messages backwards. A fork or a revert does not copy the earlier history, so the
 * reading goes on in the rollout that it refers to. A position is a rollout's id and an offset.
 */
final class CodexTranscript {
  private static final Set<String> KEYS =
      Set.of(
          "type",
          "timestamp",
          "ordinal",
          "payload",
          "message",
          "item",
          "content",
          "text",
          "num_turns");
  private static final JsonTranscript MESSAGES = new JsonTranscript(KEYS, CodexTranscript::message);

  /** The IDE extension puts the open files and the selection before this line. */
  private static final String AFTER_IDE_CONTEXT = "## My request for Codex:";

  private final CodexHome home;
  private final TranscriptCollector page;
  private final Deadline deadline;
  private @Nullable RolloutWalk walk;
  private int turnsRolledBack;

  CodexTranscript(CodexHome home, TranscriptCollector page, Deadline deadline) {
    this.home = home;
    this.page = page;
    this.deadline = deadline;
  }

  void read(String thread) {
    Rollout rollout =
        StoredThread.find(thread, home, deadline)
            .flatMap(StoredThread::current)
            .orElseThrow(
                () ->
                    StoreErrors.unreadable(
                        home.folder(), "it has no rollout of thread " + thread, null));
    String wanted = page.position().orElse(null);
    Set<String> seen = new HashSet<>();

    RolloutHead.Base part = null;
    while (seen.add(rollout.name().historyId())) {
      String prefix = rollout.name().historyId() + ":";
      if (wanted == null || wanted.startsWith(prefix)) {
        if (!read(rollout, part, wanted == null ? null : wanted.substring(prefix.length()))) {
          return;
        }
        wanted = null;
      }
      part = RolloutHead.readMeta(rollout).orElse(RolloutHead.UNKNOWN).historyBase();
      if (part == null) {
        break;
      }
      rollout = locate(part, rollout);
    }
    if (wanted != null) {
      throw TranscriptCollector.stalePosition();
    }
  }

  /** Returns whether more messages are wanted. */
  private boolean read(Rollout rollout, RolloutHead.@Nullable Base part, @Nullable String from) {
    try (JsonLines lines = open(rollout)) {
      long end =
          part != null && lines.isLineEnd(part.endOffset()) ? part.endOffset() : lines.size();
      for (JsonLines.Line line =
              lines.lineBefore(from == null ? end : JsonTranscript.offset(lines, from));
          line != null;
          line = lines.lineBefore(line.start())) {
        deadline.check("reading a transcript");
        JsonNode entry = lines.parse(line, KEYS);
        if (part != null && entry.path("ordinal").asLong(-1) >= part.endOrdinal()) {
          if (from != null && line.end() == JsonTranscript.offset(lines, from)) {
            throw TranscriptCollector.stalePosition();
          }
        } else if (!isRolledBack(entry)
            && !MESSAGES.offer(
                lines, line, entry, rollout.name().historyId() + ":" + line.end(), page)) {
          return false;
        }
      }
      return true;
    } catch (IOException e) {
      throw StoreErrors.unreadable(rollout.path(), e);
    }
  }

  /** Before there were reverts, undone turns stayed in the file, followed by their number. */
  private boolean isRolledBack(JsonNode entry) {
    if (entry.at("/payload/type").asText().equals("thread_rolled_back")) {
      turnsRolledBack += Math.max(0, entry.at("/payload/num_turns").asInt());
    }
    if (turnsRolledBack == 0) {
      return false;
    }
    if (message(entry).filter(said -> said.role() == TranscriptMessage.Role.USER).isPresent()) {
      turnsRolledBack--;
    }
    return true;
  }

  private Rollout locate(RolloutHead.Base base, Rollout referrer) {
    if (walk == null) {
      walk = new RolloutWalk(home, deadline);
    }
    return walk.history(base.historyId())
        .orElseThrow(
            () ->
                StoreErrors.unreadable(
                    referrer.path(),
                    "its earlier messages are in the rollout "
                        + Text.quoted(base.historyId())
                        + ", which is gone",
                    null));
  }

  private static JsonLines open(Rollout rollout) throws IOException {
    if (!rollout.isCompressed()) {
      return JsonLines.open(rollout.path());
    }
    try (InputStream file = StoreFiles.open(rollout.path());
        InputStream content = Zstd.decompress(file, rollout.path())) {
      return JsonLines.spool(content);
    }
  }

  /** The events hold what was typed and shown. The model's own items also hold injected context. */
  private static Optional<TranscriptMessage> message(JsonNode entry) {
    if (!entry.path("type").asText().equals("event_msg")) {
      return Optional.empty();
    }
    JsonNode event = entry.path("payload");
    boolean isItem = event.path("type").asText().equals("item_completed");
    String text = JsonTranscript.text(isItem ? event.at("/item/content") : event.path("message"));
    Instant time = Json.time(entry.path("timestamp"));
    return switch ((isItem ? event.path("item") : event).path("type").asText()) {
      case "UserMessage", "user_message" -> JsonTranscript.message("user", typed(text), time);
      case "AgentMessage", "agent_message" -> JsonTranscript.message("assistant", text, time);
      default -> Optional.empty();
    };
  }

  private static String typed(String text) {
    int mark = text.startsWith("# ") ? text.indexOf(AFTER_IDE_CONTEXT) : -1;
    return mark < 0 ? text : text.substring(mark + AFTER_IDE_CONTEXT.length()).strip();
  }
}
