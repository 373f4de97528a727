package dev.sessioncontrol.claudecode.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.FileMemo;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.time.Instant;
import java.util.Comparator;
import java.util.stream.Stream;

/** Makes rows from transcripts and the small files beside them. Not thread-safe. */
final class RowReader {
  /** What one listing leaves for the next. Thread-safe. */
  static final class Memory {
    private final FileMemo<TranscriptFacts> facts = new FileMemo<>();
    private final FileMemo<Instant> lastPromptTimes = new FileMemo<>();
    private final FileMemo<JsonNode> sidecars = new FileMemo<>();
  }

  /**
   * A conversation as it is stored.
   *
   * @param customTitle the title that the user gave, uncut; empty if there is none
   * @param listed whether Claude Code's own listing shows it
   */
  record Stored(SessionRow row, String customTitle, boolean listed) {}

  // The Agent SDK reads this much from each end, and more would give other titles than it does.
  static final int BYTES_AT_EACH_END = 64 * 1024;
  private static final int LARGEST_SIDECAR = 64 * 1024;

  private final Memory memory;
  private final FileEnds ends = new FileEnds(BYTES_AT_EACH_END);

  RowReader(Memory memory) {
    this.memory = memory;
  }

  /** Returns a reader that knows nothing yet, as a proof needs. */
  static RowReader fresh() {
    return new RowReader(new Memory());
  }

  Stored read(TranscriptFile file) {
    TranscriptFacts facts =
        memory.facts.get(file.path(), file.attributes(), path -> TranscriptFacts.read(file, ends));
    SessionRow row = facts.row();
    String customTitle = facts.customTitle();
    if (file.hasFolder()) {
      String beside =
          facts.isTitledInTail()
              ? null
              : Json.text(sidecar(file, "custom-title.json").path("customTitle"));
      SessionRow.Builder amended = row.toBuilder().archived(isArchived(file));
      if (beside != null) {
        customTitle = beside.strip();
        amended.title(customTitle);
      }
      row = amended.build();
    }
    boolean hasMoved =
        facts.continuedIn() != null
            && StoreFiles.exists(
                file.path().resolveSibling(facts.continuedIn() + TranscriptFile.SUFFIX));
    boolean isConversation = row.title().isPresent() || facts.hasMessages();
    return new Stored(row, customTitle, isConversation && !facts.isSubagent() && !hasMoved);
  }

  /** A prompt that is newer than the mark has taken the conversation out of the archive. */
  private boolean isArchived(TranscriptFile file) {
    JsonNode mark = sidecar(file, "archived.json");
    Instant markedAt = mark.path("archived").booleanValue() ? Json.time(mark.path("at")) : null;
    return markedAt != null
        && !memory
            .lastPromptTimes
            .get(file.path(), file.attributes(), path -> lastPromptTime(file))
            .isAfter(markedAt);
  }

  private Instant lastPromptTime(TranscriptFile file) {
    return file.windows(ends).stream()
        .flatMap(Window::userRecords)
        .filter(Prompts::isNewWork)
        .flatMap(record -> Stream.ofNullable(Json.time(record.path("timestamp"))))
        .max(Comparator.naturalOrder())
        .orElse(Instant.MIN);
  }

  /** One that is not JSON counts as absent, as it does to Claude Code. */
  private JsonNode sidecar(TranscriptFile file, String name) {
    return memory
        .sidecars
        .get(file.folder().resolve(name), path -> StoreFiles.readJson(path, LARGEST_SIDECAR))
        .orElse(MissingNode.getInstance());
  }
}
