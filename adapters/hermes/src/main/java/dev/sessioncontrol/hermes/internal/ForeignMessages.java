package dev.sessioncontrol.hermes.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.Entries;
import java.io.IOException;
import java.util.Iterator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the messages of another harness into those of one session of Hermes. */
final class ForeignMessages {
  /**
   * What Hermes decodes, or takes out when it loads a session: its marker for parts, the prompts of
   * its background reviews, and the tags around recalled memory.
   */
  private static final Pattern NOT_LOADED =
      Pattern.compile(
          "\\A(?:\\x00json:|Review the conversation above and (?:update the skill|consider saving))"
              + "|(?i:</?\\s*memory-context\\s*>)");

  private ForeignMessages() {}

  /** The messages get new times, so that the fork is not taken for an idle conversation. */
  static void feed(ForkSource source, ObjectNode session, Chain chain) throws IOException {
    chain.begin(session, true);
    try (Stream<SessionEntry> messages = source.messages()) {
      for (Iterator<SessionEntry> each = messages.iterator(); each.hasNext(); ) {
        SessionEntry message = each.next();
        checkStaysText(message);
        String role = message.kind() == SessionEntry.Kind.USER ? "user" : "assistant";
        chain.add(Json.object().put("role", role).put("content", message.text()), true);
      }
    }
    chain.end();
  }

  private static void checkStaysText(SessionEntry message) {
    String text = message.text();
    Entries read = new Entries(null);
    if (message.kind() == SessionEntry.Kind.USER) {
      InjectedText.addPrompt(text, read);
    } else {
      InjectedText.addAnswer(text, read);
    }
    boolean staysText =
        read.toList().equals(new Entries(null).add(message.kind(), text).toList())
            && Summary.in(text).isEmpty()
            && !NOT_LOADED.matcher(text).find();
    if (!staysText) {
      throw Checks.badArgument(
          "The message %s cannot be copied: Hermes would take some of it for words of its own. Fork up to an earlier one."
              .formatted(Text.quoted(Text.oneLine(text, 60))));
    }
  }
}
