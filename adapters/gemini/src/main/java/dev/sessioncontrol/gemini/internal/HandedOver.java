package dev.sessioncontrol.gemini.internal;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Another harness's messages, in the form of Gemini CLI's. */
final class HandedOver implements SessionFile {
  /** The prompts that Gemini CLI takes for its own commands and context, and sends to no model. */
  private static final Pattern IGNORED =
      Pattern.compile("[\\s\\p{Z}\\uFEFF]*+([/?]|<session_context>|<hook_context>|\\z)");

  private static final String LEAD_IN = "The user wrote:\n";

  private final ForkSource source;
  private final @Nullable String title;

  HandedOver(ForkSource source, Optional<String> title) {
    this.source = source;
    this.title = title.or(source.row()::title).orElse(null);
  }

  @Override
  public void writeTo(Writer out, Deadline deadline) throws IOException {
    // The import replaces both values, but takes no file without them.
    ObjectNode header = Json.object().put("sessionId", "0").put("projectHash", "0");
    if (title != null) {
      header.put("summary", title);
    }
    out.write(Json.write(header.put("kind", "main")) + "\n");
    try (Stream<SessionEntry> messages = source.messages()) {
      for (Iterator<SessionEntry> each = messages.iterator(); each.hasNext(); ) {
        deadline.check("converting the messages");
        out.write(Json.write(convert(each.next())) + "\n");
      }
    }
  }

  @Override
  public void addNotices(Snapshot.Builder snapshot) {
    long count;
    try (Stream<SessionEntry> messages = source.messages()) {
      count = messages.map(SessionEntry::text).filter(LineSeparators::occurIn).count();
    }
    if (count > 0) {
      snapshot.notice(
          Notice.NOT_COPIED,
          "On Node 24, Gemini CLI resumes without the messages that have a Unicode line or"
              + " paragraph separator. This conversation has "
              + count
              + ".");
    }
  }

  static ObjectNode convert(SessionEntry entry) {
    ObjectNode message =
        Json.object()
            .put("id", UUID.randomUUID().toString())
            .put("timestamp", entry.time().orElseGet(Instant::now).toString());
    return entry.kind() == SessionEntry.Kind.USER
        ? prompt(message, entry.text())
        : answer(message, entry.text());
  }

  /** Words that would pass for Gemini CLI's own get a lead-in, which only the model sees. */
  private static ObjectNode prompt(ObjectNode message, String text) {
    ArrayNode content = message.put("type", "user").putArray("content");
    content.addObject().put("text", text);
    List<SessionEntry> read = Messages.entries(message, Set.of());
    boolean staysAsTyped = read.size() == 1 && read.get(0).kind() == SessionEntry.Kind.USER;
    if (!staysAsTyped || IGNORED.matcher(text).lookingAt()) {
      message.set("displayContent", content.deepCopy());
      content.insertObject(0).put("text", LEAD_IN);
    }
    return message;
  }

  /** A line feed tells an answer from the same words that Gemini CLI says in the model's name. */
  private static ObjectNode answer(ObjectNode message, String text) {
    return message
        .put("type", "gemini")
        .put("content", Messages.isStockAnswer(text) ? text + "\n" : text);
  }
}
