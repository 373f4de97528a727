package dev.sessioncontrol.codex.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Iterator;
import java.util.stream.Stream;

/** Writes messages as the transcript of Claude Code's that Codex's import reads. */
final class ImportFile {
  /** The import takes a prompt out of one pair of these. */
  private static final String QUERY_START = "<user_query>";

  private static final String QUERY_END = "</user_query>";

  private ImportFile() {}

  /**
   * Refuses messages that would not read back as they are, and returns whether they start with an
   * answer, which the import drops.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT}
   */
  static boolean check(Stream<SessionEntry> messages) {
    boolean hasPrompt = false;
    boolean answerFirst = false;
    for (Iterator<SessionEntry> each = messages.iterator(); each.hasNext(); ) {
      SessionEntry message = each.next();
      String text = message.text();
      hasPrompt |= isPrompt(message);
      answerFirst |= !hasPrompt;
      if (isPrompt(message)
          ? !Prompt.of(text).typed().equals(text)
          : text.equals(RecordEntries.END_OF_IMPORT)) {
        throw Checks.badArgument(
            "The message %s has the form of Codex's own notes, and would be taken for one. Fork up"
                    .formatted(Text.quoted(text))
                + " to an earlier message, or export the conversation.");
      }
    }
    Checks.require(hasPrompt, "Codex imports no conversation that has no prompt.");
    return answerFirst;
  }

  /**
   * Writes one line for each message.
   *
   * @param time the time of all, since Codex takes the last for the thread's latest activity
   */
  static void write(Stream<SessionEntry> messages, Path cwd, Instant time, OutputStream out)
      throws IOException {
    for (Iterator<SessionEntry> each = messages.iterator(); each.hasNext(); ) {
      SessionEntry message = each.next();
      String role = isPrompt(message) ? "user" : "assistant";
      ObjectNode line =
          Json.object()
              .put("type", role)
              .put("cwd", cwd.toString())
              .put("timestamp", time.toString());
      line.putObject("message").put("role", role).put("content", content(message));
      out.write((Json.write(line) + "\n").getBytes(UTF_8));
    }
  }

  private static String content(SessionEntry message) {
    String text = message.text();
    return isPrompt(message) && text.startsWith(QUERY_START) && text.endsWith(QUERY_END)
        ? QUERY_START + text + QUERY_END
        : text;
  }

  private static boolean isPrompt(SessionEntry message) {
    return message.kind() == SessionEntry.Kind.USER;
  }
}
