package dev.sessioncontrol.orchestrator.internal;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A chat surface, spelled as the orchestrator does: five parts, of which absent ones are empty. */
record Surface(String key) {
  private static final int PARTS = 5;
  private static final int LONGEST = 1024;

  /** Returns the surface of a stored binding. NULL and empty both stand for an absent part. */
  static Surface of(Stream<@Nullable String> parts) {
    return new Surface(parts.map(part -> requireNonNullElse(part, "")).collect(joining("|")));
  }

  /** Reads a caller's key, refusing any that the orchestrator would take for another surface. */
  static Surface parse(String text) {
    if (text.length() > LONGEST || Text.hasControl(text)) {
      throw refusal(text, "it has a control character or is over " + LONGEST + " characters long");
    }
    List<String> parts = List.of(text.split("\\|", -1));
    if (parts.size() > PARTS) {
      throw refusal(text, "it has more than five parts, and the orchestrator would drop the rest");
    }
    if (parts.size() < 2 || parts.get(0).isEmpty() || parts.get(1).isEmpty()) {
      throw refusal(text, "it lacks a platform or a kind");
    }
    String key = text + "|".repeat(PARTS - parts.size());
    if (isTrimmedByJavaScript(key.charAt(0))
        || isTrimmedByJavaScript(key.charAt(key.length() - 1))) {
      throw refusal(
          text, "it has an invisible character at one end, which the orchestrator would drop");
    }
    return new Surface(key);
  }

  private static boolean isTrimmedByJavaScript(char character) {
    return Character.isSpaceChar(character) || character == '\uFEFF';
  }

  private static SessionControlException refusal(String text, String why) {
    return Checks.badArgument(
        "surface "
            + Text.quoted(text)
            + " cannot be used: "
            + why
            + ". Write it as platform|kind|chat_id|thread_id|participant_id.");
  }
}
