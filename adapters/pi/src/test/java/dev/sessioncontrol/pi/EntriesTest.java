package dev.sessioncontrol.pi;

import static dev.sessioncontrol.pi.FakePi.message;
import static dev.sessioncontrol.pi.FakePi.ref;
import static dev.sessioncontrol.pi.FakePi.turn;
import static dev.sessioncontrol.testkit.fixtures.Conversations.shown;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EntriesTest {
  @AutoClose private FakePi pi;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    pi = new FakePi(folder);
  }

  @Test
  void aCallOfTheModelHasItsModelOnEachEntryAndItsTokensOnTheLast() throws IOException {
    List<SessionEntry> entries =
        messages(
            """
            {"role":"assistant","model":"m","content":[{"type":"thinking","thinking":"hm"},\
            {"type":"text","text":"I look."},\
            {"type":"toolCall","id":"c1","name":"read","arguments":{"path":"a"}}],\
            "usage":{"input":9,"output":5,"reasoning":2,"cacheRead":3,"cacheWrite":1}}
            {"role":"toolResult","toolCallId":"c1","toolName":"read",\
            "content":[{"type":"text","text":"a picture"},{"type":"image","data":"AAAA"}]}
            """);

    assertThat(shown(entries))
        .containsExactly(
            "reasoning: hm",
            "assistant: I look.",
            "tool_call read: {\"path\":\"a\"}",
            "tool_result read: a picture",
            "context: [image]");
    assertThat(entries).map(e -> e.model().orElse("")).containsExactly("m", "m", "m", "", "");
    assertThat(entries).map(e -> e.callId().orElse("")).containsExactly("", "", "c1", "c1", "");
    assertThat(entries)
        .map(e -> e.tokens().orElse(null))
        .containsExactly(null, null, TokenCounts.of(9L, 5L, 3L, 1L), null, null);
  }

  @Test
  void anAnswerThatDidNotFinishSaysWhyAndKeepsItsTokens() throws IOException {
    List<SessionEntry> entries =
        messages(
            """
            {"role":"assistant","content":[{"type":"text","text":"Well"}],"stopReason":"aborted"}
            {"role":"assistant","content":"So","stopReason":"length"}
            {"role":"assistant","content":[],"stopReason":"error","errorMessage":"429",\
            "usage":{"input":7}}
            """);

    assertThat(shown(entries))
        .containsExactly(
            "assistant: Well",
            "context: Interrupted",
            "assistant: So",
            "context: Stopped at the model's limit of output",
            "context: Error: 429");
    assertThat(entries.get(4).tokens()).contains(TokenCounts.of(7L, null, null, null));
  }

  @Test
  void whatPiOrAnExtensionPutInIsContext() throws IOException {
    List<SessionEntry> entries =
        messages(
            """
            {"role":"system","content":"","sections":{"preamble":"Be good.","old":null,"cwd":"/w"}}
            {"role":"bashExecution","command":"ls","output":"a"}
            {"role":"hookMessage","content":"from a hook"}
            {"role":"user","content":null}
            """);

    assertThat(shown(entries))
        .containsExactly("context: Be good.\n/w", "context: $ ls\na", "context: from a hook");
  }

  @Test
  void whatWasCompactedStaysAndBookkeepingGivesNothing() throws IOException {
    List<SessionEntry> entries =
        read(
            turn("one")
                + """
                {"type":"compaction","summary":"so far","usage":{"input":4},\
                "systemMessage":{"role":"system","content":"again"}}
                {"type":"context_edit","targetId":"e1","replacement":null}
                {"type":"model_change","modelId":"m"}
                {"type":"of_a_later_release","text":"x"}
                {"type":"branch_summary","summary":"tried A","usage":{"input":2}}
                {"type":"custom_message","content":[{"type":"text","text":"psst"}],"display":false}
                """);

    assertThat(shown(entries))
        .containsExactly(
            "user: one",
            "assistant: ok",
            "compaction: so far",
            "context: tried A",
            "context: psst");
    assertThat(entries)
        .map(e -> e.tokens().orElse(null))
        .containsSubsequence(
            TokenCounts.of(4L, null, null, null), TokenCounts.of(2L, null, null, null));
  }

  @Test
  void aRoleOrPartOfAnUnknownTypeIsNamed() throws IOException {
    List<SessionEntry> entries =
        messages(
            """
            {"role":"oracle"}
            {"role":"user","content":[{"type":"text","text":"hear"},{"type":"hologram"}]}
            """);

    assertThat(shown(entries))
        .satisfiesExactly(
            role -> assertThat(role).contains("Passed over", "oracle"),
            text -> assertThat(text).isEqualTo("user: hear"),
            part -> assertThat(part).contains("Passed over", "hologram"));
  }

  @Test
  void aMessageInARecordOfAnUnknownTypeIsNamed() throws IOException {
    assertThat(shown(read("{\"type\":\"note\",\"message\":{\"role\":\"user\"}}\n")))
        .singleElement()
        .asString()
        .contains("Passed over", "note");
  }

  @Test
  void theRestIsReadWhereATornLineBreaksTheBranch() throws IOException {
    assertThat(shown(read(turn("one") + "{\"id\":\"e3\",\"mess\n" + message(4, 3, "user", "two"))))
        .hasSize(4)
        .startsWith("user: one", "assistant: ok")
        .endsWith("user: two")
        .anyMatch(entry -> entry.contains("Passed over a line"));
  }

  @Test
  void aSkillIsContextAndTheWordsAfterItAreThePromptAndTheTitle() throws IOException {
    String skill = "<skill name=\"tidy\" location=\"/s\">\n" + "x".repeat(40_000) + "\n</skill>";

    assertUnwrapped(skill + "\n\nthe words", skill, "the words");
    assertUnwrapped(skill, skill, "/skill:tidy");
  }

  @Test
  void filesAreContextAndTheWordsAfterThemAreThePromptAndTheTitle() throws IOException {
    String files = "<file name=\"/w/a.xml\">\n</file>\n</file>\n<file name=\"/w/b.png\"></file>";

    assertUnwrapped(files + "\nexplain", files, "explain");
    assertUnwrapped(files + "\n", files, "@/w/a.xml");
  }

  @Test
  void markupThatWasTypedStaysThePrompt() throws IOException {
    String typed = "<file name=\"a\">x</file>\nis this valid?";

    assertThat(shown(read(message(1, 0, "user", typed)))).containsExactly("user: " + typed);
  }

  private void assertUnwrapped(String stored, String context, String typed) throws IOException {
    assertThat(shown(read(message(1, 0, "user", stored))))
        .containsExactly("context: " + context, "user: " + typed);
    try (SessionControl control = pi.open()) {
      assertThat(control.find(ref("a")).flatMap(SessionRow::title)).isEqualTo(Optional.of(typed));
    }
  }

  private List<SessionEntry> messages(String oneALine) throws IOException {
    return read(oneALine.replaceAll("(?m)^.+$", "{\"type\":\"message\",\"message\":$0}"));
  }

  private List<SessionEntry> read(String records) throws IOException {
    pi.write("a", records);
    return Conversations.read(pi.adapter(), pi.environment, ref("a"));
  }
}
