package dev.sessioncontrol.codex.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.files.Lines;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.support.internal.store.Zstd;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the start of a rollout says of its thread.
 *
 * @param isPaginated whether it has the newer format, whose turns Codex lists in a database
 * @param historyBase the rollout whose history this one refers to in place of copying it
 * @param firstOwnOrdinal where a spawned agent's own history starts, after what its parent gave it
 * @param hasNoPrompt whether the whole rollout was read, and it neither has nor refers to a prompt
 */
record RolloutHead(
    @Nullable String thread,
    @Nullable Version writtenBy,
    boolean isPaginated,
    @Nullable String cwd,
    @Nullable Instant createdAt,
    @Nullable String gitBranch,
    @Nullable Parent parent,
    @Nullable Base historyBase,
    long firstOwnOrdinal,
    @Nullable String firstPrompt,
    boolean hasNoPrompt) {
  record Parent(String id, Tie tie) {}

  /** The part of another rollout that comes before this one: up to an ordinal, and an offset. */
  record Base(String historyId, long endOrdinal, long endOffset) {}

  /** The title that a search of the first lines gave, and whether there is surely none. */
  private record Opening(@Nullable String title, boolean isEmpty) {}

  static final RolloutHead UNKNOWN =
      new RolloutHead(null, null, false, null, null, null, null, null, 0, null, false);

  private static final int LONGEST_LINE = 8 * 1024 * 1024;
  private static final long MOST_UNPACKED = 16L * LONGEST_LINE;
  private static final int LINES_BEFORE_PROMPT = 200;
  private static final Set<String> TITLE_KEYS =
      Set.of("type", "payload", "item", "message", "content", "text", "goal", "objective");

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
    try (InputStream content = StoreFiles.open(rollout.path())) {
      return read(content, rollout.path(), furtherLines);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Reads the content of a rollout that has this name, and looks for a prompt in so many lines. */
  static Optional<RolloutHead> read(InputStream content, Path file, int furtherLines)
      throws IOException {
    boolean compressed = StoreFiles.name(file).endsWith(RolloutName.COMPRESSED);
    try (Lines lines =
        new Lines(
            compressed ? Zstd.decompress(content, file, MOST_UNPACKED) : content, LONGEST_LINE)) {
      JsonNode start = firstRecord(lines);
      // The first releases stored these fields with nothing around them.
      JsonNode meta = start.has("type") ? start.path("payload") : start;
      if (!meta.has("id")) {
        return Optional.empty();
      }
      Base base = base(meta.path("history_base"));
      Opening opening = opening(lines, furtherLines);
      return Optional.of(
          new RolloutHead(
              Json.text(meta.path("id")),
              Version.find(meta.path("cli_version").asText()).orElse(null),
              meta.path("history_mode").asText().equals("paginated"),
              Json.text(meta.path("cwd")),
              Json.time(meta.path("timestamp")),
              Json.text(meta.path("git").path("branch")),
              parent(meta),
              base,
              meta.path("subagent_history_start_ordinal").asLong(),
              opening.title(),
              opening.isEmpty() && base == null));
    }
  }

  /** Leaves out the system prompt, which is nearly all of the line. */
  private static JsonNode firstRecord(Lines lines) throws IOException {
    for (byte[] line = lines.nextBytes(); line != null; line = lines.nextBytes()) {
      JsonNode record = Json.parse(line, key -> !key.endsWith("instructions"));
      if (!record.isMissingNode() || !new String(line, UTF_8).isBlank()) {
        return record;
      }
    }
    return MissingNode.getInstance();
  }

  /** A line that cannot be read may be the prompt, so the thread is then not taken for empty. */
  private static Opening opening(Lines lines, int most) throws IOException {
    boolean allRead = true;
    for (int count = 0; count < most; count++) {
      String line = lines.next();
      if (line == null) {
        return new Opening(null, allRead);
      }
      RolloutRecord record = new RolloutRecord(Json.parse(line, TITLE_KEYS::contains));
      allRead &= record.json().isObject();
      if (record.isPrompt()) {
        return new Opening(
            record.said().isBlank() ? "[Image]" : Prompt.title(record.said()), false);
      }
      if (record.event().equals("thread_goal_updated")) {
        return new Opening(Json.text(record.body().at("/goal/objective")), false);
      }
    }
    return new Opening(null, false);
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
