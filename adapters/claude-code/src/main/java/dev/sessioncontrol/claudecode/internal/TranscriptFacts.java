package dev.sessioncontrol.claudecode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.ShortStrings;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the two ends of a transcript say of it.
 *
 * @param row the row, unless the files beside the transcript amend it
 * @param customTitle the title that the user gave; empty if there is none
 * @param hasMessages whether messages were seen behind a first line that fills the head
 * @param continuedIn the conversation that took over from this one
 */
record TranscriptFacts(
    SessionRow row,
    String customTitle,
    boolean isTitledInTail,
    boolean hasMessages,
    boolean isSubagent,
    @Nullable String continuedIn) {
  private static final int LONGEST_OPENING = 100;

  /** How much is read of a prompt, in which an editor's note may come before the words. */
  private static final int LONGEST_PROMPT = 1024 * 1024;

  /** What Claude Code records where no branch is checked out, also outside a repository. */
  private static final String NO_BRANCH = "HEAD";

  static TranscriptFacts read(TranscriptFile file, FileEnds ends) {
    List<Window> windows = file.windows(ends);
    Window head = windows.get(0);
    Window tail = windows.get(windows.size() - 1);

    Optional<String> inTail = tail.last(Note.CUSTOM_TITLE);
    Optional<String> customTitle = inTail.or(() -> head.last(Note.CUSTOM_TITLE));
    Optional<String> title =
        customTitle
            .or(() -> tail.last(Note.AI_TITLE))
            .or(() -> head.last(Note.AI_TITLE))
            .or(() -> tail.last(Note.LAST_PROMPT).flatMap(TranscriptFacts::typedOf))
            .or(() -> tail.last(Note.SUMMARY))
            .or(() -> Prompts.title(head.userRecords().toList()));
    Optional<String> cwd = tail.last(Note.RELOCATED).or(() -> head.firstText("cwd"));
    Optional<JsonNode> created = head.firstText("timestamp").map(TextNode::valueOf);
    Optional<String> branch =
        tail.lastBranch().or(() -> head == tail ? Optional.empty() : head.firstText("gitBranch"));
    boolean hasMessages = false;

    if (windows.size() > 1 && (title.isEmpty() || cwd.isEmpty())) {
      List<JsonNode> opening = JsonLines.read(file.path(), TranscriptFacts::upToFirstPrompt);
      title = title.or(() -> Prompts.title(opening));
      cwd = cwd.or(() -> first(opening, "cwd").map(JsonNode::asText));
      created = created.or(() -> first(opening, "timestamp"));
      hasMessages =
          !head.hasWholeLine() && opening.stream().anyMatch(record -> record.has("message"));
      if (title.isEmpty()
          && !hasMessages
          && !head.hasWholeLine()
          && !opening.stream().allMatch(JsonNode::isObject)) {
        throw StoreErrors.unreadable(
            file.path(), "it starts with a line that is not a JSON record", null);
      }
    }
    if (title.isEmpty() && !head.startsLikeJson()) {
      throw StoreErrors.unreadable(file.path(), "it is not JSON lines in UTF-8", null);
    }
    SessionRow row =
        SessionRow.builder(file.key().ref(), file.key().updatedAt())
            .title(title.orElse(null))
            .cwd(cwd.orElse(null))
            .createdAt(created.map(Json::time).orElse(null))
            .gitBranch(branch.filter(name -> !name.equals(NO_BRANCH)).orElse(null))
            .sizeBytes(file.attributes().size())
            .build();
    return new TranscriptFacts(
        row,
        customTitle.orElse(""),
        inTail.isPresent(),
        hasMessages,
        head.isOfSubagent(),
        successor(tail));
  }

  private static Optional<String> typedOf(String lastPrompt) {
    return Prompts.asTitle(TypedText.of(lastPrompt, MissingNode.getInstance()));
  }

  /** A prompt after the note means that the conversation went on here after all. */
  private static @Nullable String successor(Window tail) {
    return tail.last(Note.CONTINUED_IN)
        .filter(Refs::isUuid)
        .filter(id -> tail.userRecordsAfter(Note.CONTINUED_IN).noneMatch(Prompts::isNewWork))
        .orElse(null);
  }

  /** Reads on where the first prompt is too long for the head, as one with a picture is. */
  private static List<JsonNode> upToFirstPrompt(JsonLines lines) throws IOException {
    List<JsonNode> records = new ArrayList<>();

    for (JsonLines.Line line = lines.lineAt(0);
        line != null && records.size() < LONGEST_OPENING;
        line = lines.lineAt(line.end())) {
      JsonNode record = lines.parse(line, Messages.KEYS.named());
      if (line.length() > ShortStrings.PREVIEW && !Prompts.content(record).isMissingNode()) {
        JsonNode longer =
            ShortStrings.parse(lines.bytes(line), line.length(), Messages.KEYS, LONGEST_PROMPT);
        if (Prompts.title(List.of(longer)).isPresent()) {
          records.add(longer);
          break;
        }
      }
      records.add(record);
      if (Prompts.isNewWork(record)) {
        break;
      }
    }

    return records;
  }

  private static Optional<JsonNode> first(List<JsonNode> records, String key) {
    return records.stream().map(record -> record.path(key)).filter(JsonNode::isTextual).findFirst();
  }
}
