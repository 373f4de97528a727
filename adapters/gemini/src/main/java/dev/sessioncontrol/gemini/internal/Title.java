package dev.sessioncontrol.gemini.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the title that Gemini CLI shows: its summary, or else the first prompt. */
final class Title {
  private final Records records;
  private final Deadline deadline;
  private @Nullable String prompt;
  private boolean answered;

  private Title(Records records, Deadline deadline) {
    this.records = records;
    this.deadline = deadline;
  }

  /** Returns nothing if nothing was said. Each start leaves such a file, and none is listed. */
  static Optional<String> read(Path file, Deadline deadline) {
    return JsonLines.readIfPresent(
        file, lines -> new Title(new Records(file, lines), deadline).find());
  }

  /** Returns the summary, exactly as it is stored. */
  static Optional<String> summary(Path file) {
    return JsonLines.readIfPresent(file, lines -> summary(new Records(file, lines)));
  }

  private static Optional<String> summary(Records records) throws IOException {
    return Optional.ofNullable(
        Json.text(records.latest("summary", records.header(Set.of("summary")))));
  }

  private Optional<String> find() throws IOException {
    for (Line line = records.at(0); line != null; line = records.at(line.end())) {
      Optional<JsonArray> list = records.listIn(line);
      if (list.isPresent()) {
        list.get().forEach(this::keepLooking);
      } else {
        keepLooking(line);
      }
      if (prompt != null) {
        break;
      }
    }
    if (prompt == null && !answered) {
      return Optional.empty();
    }
    String title = summary(records).orElse(prompt != null ? prompt : "");
    return Optional.of(Text.oneLine(title, SessionRow.MAX_TITLE_LENGTH));
  }

  private boolean keepLooking(Line line) throws IOException {
    deadline.check("reading a title");
    JsonNode message = records.lines().parse(line, Messages.KEYS.named());
    answered |= Messages.isFromModel(message);
    prompt = Messages.title(message).orElse(null);
    return prompt == null;
  }
}
