package dev.sessioncontrol.grok;

import static dev.sessioncontrol.grok.FakeGrok.answer;
import static dev.sessioncontrol.grok.FakeGrok.content;
import static dev.sessioncontrol.grok.FakeGrok.prompt;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GrokEntriesTest {
  private static final String SUMMARY = "This session is being continued from a previous one.";

  @AutoClose private FakeGrok grok;
  private SessionRef ref;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    grok = new FakeGrok(folder);
    ref = grok.create(summary -> summary.put("head_branch", "topic"));
  }

  /** Takes fields with single quotes. */
  private static String update(String type, String fields) {
    return FakeGrok.update(type, fields.replace('\'', '"'));
  }

  private static String unnumbered(String text) {
    return FakeGrok.update("user_message_chunk", content(text));
  }

  private static String rewind(int target) {
    return update("rewind_marker", "'target_prompt_index':" + target);
  }

  private List<SessionEntry> entries(String... lines) throws IOException {
    Files.writeString(grok.folder(ref).resolve("updates.jsonl"), String.join("", lines));
    return Conversations.read(grok.adapter(), grok.environment, ref);
  }

  private List<String> shown(String... lines) throws IOException {
    return Conversations.shown(entries(lines));
  }

  @Test
  void aRowHasTheBranchOfItsSummary() {
    try (SessionControl control = grok.open()) {
      assertThat(control.find(ref).orElseThrow().gitBranch()).contains("topic");
    }
  }

  @Test
  void aTurnsTokensAreOnTheLastEntryThatItsModelMade() throws IOException {
    String usage = "'usage':{'inputTokens':110,'outputTokens':25,'cachedReadTokens':10}";
    List<SessionEntry> entries =
        entries(
            update(
                "user_message_chunk", content("go") + ",'_meta':{'promptIndex':0,'modelId':'a'}"),
            update("agent_thought_chunk", content("hm")),
            update(
                "tool_call",
                "'toolCallId':'c','title':'List','rawInput':{'d':1},'_meta':{'x.ai/tool':{'name':'ls'}}"),
            update("tool_call_update", "'toolCallId':'c','content':[{" + content("so far") + "}]"),
            update(
                "tool_call_update",
                "'toolCallId':'c','status':'completed','rawOutput':{'Content':{'content':'a.txt'}}"),
            update("turn_completed", "'stop_reason':'cancelled'," + usage),
            update(
                "user_message_chunk", content("on") + ",'_meta':{'promptIndex':1,'modelId':'b'}"),
            answer("cut short"),
            prompt(2, "unanswered"),
            update("turn_completed", usage));

    assertThat(Conversations.shown(entries))
        .containsExactly(
            "user: go",
            "reasoning: hm",
            "tool_call ls: {\"d\":1}",
            "tool_result ls: a.txt",
            "context: [turn cancelled]",
            "user: on",
            "assistant: cut short",
            "user: unanswered");
    assertThat(entries)
        .map(entry -> entry.model().orElse(""))
        .containsExactly("", "a", "a", "", "", "", "b", "");
    assertThat(entries)
        .filteredOn(entry -> entry.tokens().isPresent())
        .containsExactly(entries.get(2));
    assertThat(entries.get(2).tokens()).contains(TokenCounts.of(100L, 25L, 10L, null));
  }

  @Test
  void whatWasNotTypedIsContext() throws IOException {
    assertThat(
            shown(
                update(
                    "user_message_chunk",
                    "'content':{'type':'text','text':'the skill','_meta':{'displayText':'/fix"
                        + " it'}}"),
                unnumbered("<system-reminder>done</system-reminder>"),
                unnumbered("<fork-context>before</fork-context> the task"),
                unnumbered(
"""
The user sent a message while you were working:
<user_query>
stop
</user_query>\
"""),
                update("user_message_chunk", "'content':{'type':'image','data':'AAAA'}"),
                update("agent_message_chunk", content("3 tasks") + ",'_meta':{'hostTurn':true}"),
                update("plan", "'entries':[{'content':'test','status':'pending'}]"),
                update(
                    "subagent_finished",
                    "'child_session_id':'k','status':'completed','output':'ok'"),
                update("retry_state", "'type':'failed','message':'No credit'"),
                update("later_bookkeeping", "'message':'x'"),
                update("agent_message_chunk", "'content':{'type':'hologram'}")))
        .containsExactly(
            "user: /fix it",
            "context: the skill",
            "context: <system-reminder>done</system-reminder>",
            "context: <fork-context>before</fork-context>",
            "user: the task",
            "context: The user sent a message while you were working:",
            "user: stop",
            "context: [image]",
            "context: 3 tasks",
            "context: - [pending] test",
            "context: Subagent k completed\nok",
            "context: No credit",
            "context: Passed over content of the unknown type 'hologram'.");
  }

  @Test
  void aCompactionHasTheSummaryOfItsCheckpointIfThatIsThere() throws IOException {
    String[] log = {
      prompt(0, "one"), update("compaction_checkpoint", "'checkpoint_id':'" + ref.id() + "'")
    };
    assertThat(shown(log)).containsExactly("user: one", "compaction: ");

    Path folder = Files.createDirectories(grok.folder(ref).resolve("compaction_checkpoints"));
    Files.writeString(
        folder.resolve(ref.id() + ".json"),
        "{\"compacted_history\":[\n{\"content\":\"one\"},{\"content\":\"" + SUMMARY + "\"}]}");
    assertThat(shown(log)).containsExactly("user: one", "compaction: " + SUMMARY);
  }

  @Test
  void aRewindCountsPromptsThatHaveNoNumbers() throws IOException {
    assertThat(
            shown(
                unnumbered("one"),
                unnumbered("its second part"),
                answer("ok"),
                unnumbered("dropped"),
                answer("dropped"),
                rewind(1),
                prompt(1, "two"),
                prompt(2, "dropped"),
                rewind(2)))
        .containsExactly("user: one", "user: its second part", "assistant: ok", "user: two");
  }

  @Test
  void aPartWithNoNumberDoesNotShiftALaterRewind() throws IOException {
    assertThat(
            shown(unnumbered("a"), prompt(0, "b"), prompt(1, "kept"), prompt(2, "gone"), rewind(2)))
        .containsExactly("user: a", "user: b", "user: kept");
  }

  @Test
  void aRewindPastTheEndDoesNotUndoAnEarlierOne() throws IOException {
    assertThat(shown(prompt(0, "one"), prompt(1, "gone"), prompt(2, "gone"), rewind(1), rewind(2)))
        .containsExactly("user: one");
  }

  @Test
  void aTornLineIsNamedAndTheRestIsRead() throws IOException {
    assertThat(shown(prompt(0, "one"), "{\"params\":{\"upd\n", answer("ok")))
        .map(entry -> entry.replaceFirst(", at byte.*", ""))
        .containsExactly(
            "user: one", "context: Passed over a line that is not a JSON record", "assistant: ok");
  }

  @Test
  void aFolderWithOnlyAChatHistoryHasItsMessages() throws IOException {
    Files.deleteIfExists(grok.folder(ref).resolve("updates.jsonl"));
    Files.writeString(
        grok.folder(ref).resolve("chat_history.jsonl"),
        """
        {"type":"system","content":"You are Grok"}
        {"type":"user","content":[{"type":"text","text":"%s"}],"synthetic_reason":"compaction_meta"}
        {"type":"user","content":[{"type":"text","text":"<user_query>\\ngo\\n</user_query>\\nA hint"}]}
        {"type":"reasoning","summary":[{"type":"summary_text","text":"hm"}]}
        {"type":"assistant","content":"","tool_calls":[{"id":"c","name":"ls","arguments":"{}"}]}
        {"type":"tool_result","tool_call_id":"c","content":"a.txt"}
        {"role":"assistant","content":"In the first format."}
        """
            .formatted(SUMMARY));

    assertThat(Conversations.shown(Conversations.read(grok.adapter(), grok.environment, ref)))
        .containsExactly(
            "context: You are Grok",
            "compaction: " + SUMMARY,
            "user: go",
            "context: A hint",
            "reasoning: hm",
            "tool_call ls: {}",
            "tool_result ls: a.txt",
            "assistant: In the first format.");
  }

  @Test
  void whatGrokTellsOfTheWorkspaceIsContextThoughItIsNotFlagged() throws IOException {
    Files.deleteIfExists(grok.folder(ref).resolve("updates.jsonl"));
    for (String tag : List.of("git_status", "agent_skills", "mcp_servers")) {
      String note = "<%1$s>none</%1$s>".formatted(tag);
      Files.writeString(
          grok.folder(ref).resolve("chat_history.jsonl"),
          "{\"type\":\"user\",\"content\":\"" + note + "\"}\n");

      assertThat(Conversations.shown(Conversations.read(grok.adapter(), grok.environment, ref)))
          .containsExactly("context: " + note);
    }
  }
}
