package dev.sessioncontrol.codex.internal;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.files.Lines;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.support.internal.store.Zstd;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the start of a rollout says of its thread.
 *
 * @param historyBase the rollout whose history this one refers to in place of copying it
 */
record RolloutHead(
    @Nullable String cwd,
    @Nullable Instant createdAt,
    @Nullable Parent parent,
    @Nullable Base historyBase,
    @Nullable String firstPrompt) {
  record Parent(String id, Tie tie) {}

  /** The part of another rollout that comes before this one: up to an ordinal, and an offset. */
  record Base(String historyId, long endOrdinal, long endOffset) {}

  static final RolloutHead UNKNOWN = new RolloutHead(null, null, null, null, null);

  private static final int LONGEST_LINE = 8 * 1024 * 1024;
  private static final int LINES_BEFORE_PROMPT = 40;

  /** Reads the first line only, or nothing if it is damaged. The result has no prompt. */
  static Optional<RolloutHead> readMeta(Rollout rollout) {
    return read(rollout, 0);
  }

  static Optional<RolloutHead> readWithPrompt(Rollout rollout) {
    return read(rollout, LINES_BEFORE_PROMPT);
  }

  @Nullable SessionRef parentRef() {
    return parent == null ? null : StoredThread.ref(parent.id());
  }

  private static Optional<RolloutHead> read(Rollout rollout, int furtherLines) {
    try (InputStream file = StoreFiles.open(rollout.path());
        Lines lines =
            new Lines(
                rollout.isCompressed() ? Zstd.decompress(file, rollout.path()) : file,
                LONGEST_LINE)) {
      String first = lines.next();
      while (first != null && first.isBlank()) {
        first = lines.next();
      }
      JsonNode meta = Json.parse(requireNonNullElse(first, "")).path("payload");
      if (!meta.has("id")) {
        return Optional.empty();
      }
      return Optional.of(
          new RolloutHead(
              Json.text(meta.path("cwd")),
              Json.time(meta.path("timestamp")),
              parent(meta),
              base(meta.path("history_base")),
              firstPrompt(lines, furtherLines)));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** The events name what the user typed; the first user-role message is injected context. */
  private static @Nullable String firstPrompt(Lines lines, int most) throws IOException {
    for (int count = 0; count < most; count++) {
      String line = lines.next();
      if (line == null) {
        break;
      }
      JsonNode event =
          line.contains("event_msg") ? Json.parse(line).path("payload") : MissingNode.getInstance();
      if (event.path("type").asText().equals("user_message")) {
        return Json.text(event.path("message"));
      }
      if (event.at("/item/type").asText().equals("UserMessage")) {
        return event.at("/item/content").findValuesAsText("text").stream().findFirst().orElse(null);
      }
    }
    return null;
  }

  private static @Nullable Parent parent(JsonNode meta) {
    String spawner = Tie.spawner(meta.path("source"));
    if (spawner != null) {
      return new Parent(spawner, Tie.SPAWNED);
    }
    boolean attached = meta.path("attached_thread").asBoolean();
    String id = Json.text(meta.path(attached ? "forked_from_id" : "parent_thread_id"));
    return id == null ? null : new Parent(id, attached ? Tie.ATTACHED : Tie.REVIEW);
  }

  private static @Nullable Base base(JsonNode base) {
    String id = Json.text(base.path("thread_id"));
    return id == null
        ? null
        : new Base(
            id,
            base.path("end_ordinal_exclusive").asLong(Long.MAX_VALUE),
            base.path("end_byte_offset").asLong());
  }
}
