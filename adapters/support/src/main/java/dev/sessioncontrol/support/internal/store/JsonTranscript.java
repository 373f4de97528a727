package dev.sessioncontrol.support.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.TranscriptCollector;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Pages backwards through a transcript of JSON lines.
 *
 * @param keys every key that the reader of a line looks at, at any depth
 * @param reader gives the message that a line holds, if it holds one. It must be pure: a long line
 *     is first shown to it with its strings cut short
 */
public record JsonTranscript(
    Set<String> keys, Function<JsonNode, Optional<TranscriptMessage>> reader) {
  /** Fills a page from one file. Its positions are offsets. */
  public void read(Path file, TranscriptCollector page, Deadline deadline) {
    read(file, page.position(), Long::toString, page, deadline);
  }

  /** Does the same for an adapter whose positions hold more than the offset. */
  public void read(
      Path file,
      Optional<String> offset,
      LongFunction<String> position,
      TranscriptCollector page,
      Deadline deadline) {
    try (JsonLines lines = JsonLines.open(file)) {
      for (JsonLines.Line line = lines.lineBefore(end(lines, offset));
          line != null;
          line = lines.lineBefore(line.start())) {
        deadline.check("reading a transcript");
        if (!offer(lines, line, lines.parse(line, keys), position.apply(line.end()), page)) {
          return;
        }
      }
      lines.checkHoldsRecords();
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
  }

  /**
   * Offers a line's message to a page, for an adapter that walks the lines itself. Returns whether
   * more are wanted.
   *
   * @param preview what {@link JsonLines#parse} gave for the line and these keys
   */
  public boolean offer(
      JsonLines lines,
      JsonLines.Line line,
      JsonNode preview,
      String position,
      TranscriptCollector page)
      throws IOException {
    Optional<TranscriptMessage> message = reader.apply(preview);
    // Text may imitate the mark of a cut, but cannot have lost more than its line holds.
    long lost =
        Math.min(
            message.map(cut -> ShortStrings.lostFrom(cut.text())).orElse(0L),
            line.end() - line.start() - ShortStrings.PREVIEW);
    if (lost > 0 && !page.isFull()) {
      page.checkRoomFor(lost + ShortStrings.PREVIEW);
      // No string of the message is longer than this, and no other needs to be whole.
      message = reader.apply(lines.parse(line, keys, (int) lost + ShortStrings.PREVIEW));
    }
    return message.map(whole -> page.offer(whole, position)).orElse(true);
  }

  /** Returns where a page ends: at its position, or else at the end of the file. */
  public static long end(JsonLines lines, Optional<String> position) throws IOException {
    return position.isPresent() ? offset(lines, position.get()) : lines.size();
  }

  /** Returns the offset that a position names, which must still be the end of a line. */
  public static long offset(JsonLines lines, String position) throws IOException {
    if (!position.matches("\\d{1,18}") || !lines.isLineEnd(Long.parseLong(position))) {
      throw TranscriptCollector.stalePosition();
    }
    return Long.parseLong(position);
  }

  /**
   * Returns the message of a {@code user} or an {@code assistant}, and nothing for another role.
   */
  public static Optional<TranscriptMessage> message(
      String role, String text, @Nullable Instant time) {
    return switch (role) {
      case "user" -> Optional.of(TranscriptMessage.of(TranscriptMessage.Role.USER, text, time));
      case "assistant" ->
          Optional.of(TranscriptMessage.of(TranscriptMessage.Role.ASSISTANT, text, time));
      default -> Optional.empty();
    };
  }

  /** Returns content that is a string, or else its parts of type {@code text}, one a line. */
  public static String text(JsonNode content) {
    if (content.isTextual()) {
      return content.textValue();
    }
    StringJoiner text = new StringJoiner("\n");
    for (JsonNode part : content) {
      if (part.path("type").asText("text").equalsIgnoreCase("text")
          && part.path("text").isTextual()) {
        text.add(part.path("text").textValue());
      }
    }
    return text.toString();
  }
}
