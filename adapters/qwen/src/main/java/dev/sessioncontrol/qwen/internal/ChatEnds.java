package dev.sessioncontrol.qwen.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the two ends of a conversation's file say. Qwen Code's own listing reads no more either.
 *
 * @param row all but its pin
 * @param givenTitle empty if it has none
 * @param forkOf the id of the conversation that it is a copy of, or empty
 */
record ChatEnds(SessionRow row, String givenTitle, String forkOf) {
  /** How much of each end Qwen Code looks at. It repeats a title to keep it within reach. */
  private static final int REACH = 64 * 1024;

  private static final int FIRST_RECORDS = 10;
  private static final int LONGEST_PROMPT_TITLE = 200;
  private static final Pattern MANAGED_HEADER =
      Pattern.compile("managed_session_header_v(\\d{1,9})");
  private static final Json.KeyFilter KEYS = Records.KEYS.named()::contains;

  static ChatEnds read(Chat chat) {
    return JsonLines.read(chat.file(), lines -> read(chat, lines));
  }

  /**
   * Refuses a file that a rename would ruin. Qwen Code appends the title as the child of the last
   * record. If it finds none within its reach, or one that lies beside the conversation, the title
   * becomes a conversation of its own, and all before it is lost to a resume.
   */
  static void checkTakesTitle(Chat chat) {
    if (!JsonLines.read(chat.file(), ChatEnds::endsWithParent)) {
      throw SessionControlException.of(
          Reason.BLOCKED,
          "The last record of %s is unfinished, over 64 KiB or no part of the conversation, and Qwen Code would lose the history by appending a title. Resume it and use /rename."
              .formatted(chat.file()));
    }
  }

  private static boolean endsWithParent(JsonLines lines) throws IOException {
    Line last = lines.lineBefore(lines.size());
    if (last == null || last.length() > REACH || !lines.contains(last, "\n")) {
      return false;
    }
    JsonNode record = lines.parse(last, KEYS);
    return record.path("uuid").isTextual() && !Records.isAside(record);
  }

  private static ChatEnds read(Chat chat, JsonLines lines) throws IOException {
    List<JsonNode> head = firstRecords(lines);
    if (head.isEmpty() || !head.get(0).path("sessionId").asText().equals(chat.id())) {
      throw new IOException(
          "it does not start with a record of the conversation that it is named for");
    }
    JsonNode first = head.get(0);
    SessionRow.Builder row =
        SessionRow.builder(chat.ref(), StoreFiles.modified(chat.attributes()))
            .cwd(Json.text(first.path("cwd")))
            .createdAt(Json.time(first.path("timestamp")))
            .gitBranch(Json.text(first.path("gitBranch")))
            .archived(chat.isArchived())
            .sizeBytes(chat.attributes().size());
    for (JsonNode record : head) {
      checkIsNotManaged(chat, record);
      String parent = record.at("/systemPayload/parentSessionId").asText();
      if (record.path("subtype").asText().equals("parent_session") && Refs.isUuid(parent)) {
        row.parent(SessionRef.of(HarnessId.QWEN, parent));
      }
    }
    String title = lastTitle(lines, lines.size());
    if (title.isEmpty() && lines.size() > REACH) {
      title = lastTitle(lines, lines.lineAround(REACH).start());
    }
    row.title(title.isEmpty() ? firstPrompt(head) : title);
    return new ChatEnds(row.build(), title, first.at("/forkedFrom/sessionId").asText());
  }

  /** Qwen Code reserves this header for a format that keeps the conversation in other records. */
  private static void checkIsNotManaged(Chat chat, JsonNode record) {
    MANAGED_HEADER
        .matcher(record.path("subtype").asText())
        .results()
        .forEach(
            header ->
                Chats.GENERATIONS.checkFormat(chat.file(), Long.parseLong(header.group(1)), 0));
  }

  private static List<JsonNode> firstRecords(JsonLines lines) throws IOException {
    List<JsonNode> records = new ArrayList<>();
    Line line = lines.lineAt(0);
    for (int i = 0; i < FIRST_RECORDS && line != null; i++, line = lines.lineAt(line.end())) {
      JsonNode record = lines.parse(line, KEYS);
      if (record.isObject()) {
        records.add(record);
      }
    }
    return records;
  }

  private static String lastTitle(JsonLines lines, long end) throws IOException {
    for (Line line = lines.lineBefore(end);
        line != null && line.end() > end - REACH;
        line = lines.lineBefore(line.start())) {
      if (lines.contains(line, "\"custom_title\"")) {
        JsonNode record = lines.parse(line, KEYS);
        if (record.path("subtype").asText().equals("custom_title")) {
          return record.at("/systemPayload/customTitle").asText();
        }
      }
    }
    return "";
  }

  private static @Nullable String firstPrompt(List<JsonNode> head) {
    return head.stream()
        .flatMap(record -> Records.entries(record).stream())
        .filter(entry -> entry.kind() == SessionEntry.Kind.USER)
        .findFirst()
        .map(prompt -> Text.oneLine(prompt.text(), LONGEST_PROMPT_TITLE))
        .orElse(null);
  }
}
