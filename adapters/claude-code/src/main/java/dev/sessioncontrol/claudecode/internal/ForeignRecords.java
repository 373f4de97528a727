package dev.sessioncontrol.claudecode.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.support.internal.Json;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns messages, oldest first, into a chain of Claude Code's records. */
final class ForeignRecords {
  private final String conversation = UUID.randomUUID().toString();
  private final Path cwd;
  private Instant time;
  private @Nullable String parent;

  /** Takes a time for messages that have none, and follow none that has. */
  ForeignRecords(Path cwd, Instant time) {
    this.cwd = cwd;
    this.time = time;
  }

  /**
   * Returns the record of a message.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT} if that would read as something else
   */
  ObjectNode next(SessionEntry message) {
    String id = UUID.randomUUID().toString();
    boolean isPrompt = message.kind() == SessionEntry.Kind.USER;
    String role = isPrompt ? "user" : "assistant";
    time = message.time().orElse(time);
    ObjectNode record =
        Json.object()
            .put("parentUuid", parent)
            .put("isSidechain", false)
            .put("type", role)
            .put("uuid", id)
            .put("timestamp", time.truncatedTo(ChronoUnit.MILLIS).toString())
            .put("cwd", cwd.toString())
            .put("sessionId", conversation);
    ObjectNode body = record.putObject("message").put("role", role);
    if (!isPrompt) {
      // Claude Code joins the answers that have one id.
      body.put("id", id).put("type", "message").put("stop_reason", "end_turn");
    }
    body.putArray("content").addObject().put("type", "text").put("text", message.text());
    checkReadsAs(message, record);
    parent = id;
    return record;
  }

  /** Claude Code marks its own words within a prompt by tags, and has no way to escape them. */
  private static void checkReadsAs(SessionEntry message, ObjectNode record) {
    List<SessionEntry> read = Messages.entries(record, null);
    if (read.size() != 1
        || read.get(0).kind() != message.kind()
        || !read.get(0).text().equals(message.text())) {
      throw Checks.badArgument(
          "Claude Code would take a part of the prompt "
              + Text.quoted(message.text())
              + " for its own markup. Fork up to a message before it, or export the conversation"
              + " and give Claude Code the file.");
    }
  }
}
