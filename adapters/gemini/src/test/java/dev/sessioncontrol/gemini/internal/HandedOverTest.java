package dev.sessioncontrol.gemini.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionEntry;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HandedOverTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "/help",
        "?",
        "\u00a0/tmp",
        "<hook_context>",
        "<state_snapshot>x",
        "I ran the following shell command:\nls",
        "--- Content from referenced files ---",
        "User steering update:\n<user_input>\na\n</user_input>\nb"
      })
  void aPromptThatWouldPassForGeminisOwnGetsALeadIn(String text) {
    JsonNode message = convert(SessionEntry.Kind.USER, text);
    assertThat(message.path("content").findValuesAsText("text"))
        .containsExactly("The user wrote:\n", text);
    assertThat(Messages.entries(message, Set.of()))
        .filteredOn(entry -> entry.kind() != SessionEntry.Kind.CONTEXT)
        .map(entry -> entry.kind().wireName() + " " + entry.text())
        .containsExactly("user " + text);
  }

  @Test
  void anyOtherPromptStaysAsItIs() {
    JsonNode message = convert(SessionEntry.Kind.USER, "<b>日本</b> a/b?");
    assertThat(message.findValuesAsText("text")).containsExactly("<b>日本</b> a/b?");
  }

  @Test
  void anAnswerInGeminisOwnWordsStaysAnAnswer() {
    JsonNode message =
        convert(SessionEntry.Kind.ASSISTANT, "Binary content received. Proceeding with analysis.");
    assertThat(Messages.entries(message, Set.of()))
        .map(SessionEntry::kind)
        .containsExactly(SessionEntry.Kind.ASSISTANT);
  }

  private static JsonNode convert(SessionEntry.Kind kind, String text) {
    return HandedOver.convert(SessionEntry.builder(kind, text).build());
  }
}
