package dev.sessioncontrol.gemini.internal;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.support.internal.Json;
import java.nio.file.Path;
import dev.sessioncontrol.spi.Deadline;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import java.util.Set;
import java.nio.file.NoSuchFileException;
import java.io.IOException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.internal.store.StoreErrors;

import dev.sessioncontrol.support.internal.store.JsonLines.Line;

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
    try (Records records = Records.open(file)) {
      return new Title(records, deadline).find();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }

  private Optional<String> find() throws IOException {
    for (Line line = records.at(0); line != null; line = records.at(line.end())) {
      Optional<MessageList> list = records.listIn(line);
      if (list.isPresent()) {
        list.get().forwards(this::keepLooking);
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
    String summary = Json.text(records.latest("summary", records.header(Set.of("summary"))));
    String title = summary != null ? summary : prompt != null ? prompt : "";
    return Optional.of(Text.oneLine(title, SessionRow.MAX_TITLE_LENGTH));
  }

  private boolean keepLooking(Line line) throws IOException {
    deadline.check("reading a title");
    JsonNode message = records.lines().parse(line, Messages.KEYS);
    answered |= Messages.isFromModel(message);
    prompt = Messages.prompt(message).orElse(null);
    return prompt == null;
  }
}
