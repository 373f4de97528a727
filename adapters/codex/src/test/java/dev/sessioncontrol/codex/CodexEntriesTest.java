package dev.sessioncontrol.codex;

import static dev.sessioncontrol.codex.Records.answer;
import static dev.sessioncontrol.codex.Records.count;
import static dev.sessioncontrol.codex.Records.event;
import static dev.sessioncontrol.codex.Records.item;
import static dev.sessioncontrol.codex.Records.line;
import static dev.sessioncontrol.codex.Records.message;
import static dev.sessioncontrol.codex.Records.model;
import static dev.sessioncontrol.codex.Records.prompt;
import static dev.sessioncontrol.codex.Records.response;
import static dev.sessioncontrol.codex.Records.rollBack;
import static dev.sessioncontrol.codex.Records.usage;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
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

/** The records here are written with single quotes, which stand for JSON's. */
class CodexEntriesTest {
  private static final String META = line("session_meta", "'id':'x'");
  private static final String START = event("task_started", "'turn_id':'t'");
  private static final String END = event("task_complete", "'turn_id':'t'");

  @AutoClose private CodexFixture codex;
  private SessionRef thread;

  @BeforeEach
  void createThread(@TempDir Path folder) throws Exception {
    codex = new CodexFixture(folder);
    thread = codex.create("one");
  }

  private List<SessionEntry> read() {
    return Conversations.read(codex.adapter(), codex.environment, thread);
  }

  private List<SessionEntry> read(String... lines) throws IOException {
    Files.writeString(codex.rollout(thread), Records.rollout(lines));
    return read();
  }

  private List<String> shown(String... lines) throws IOException {
    return Conversations.shown(read(lines));
  }

  /** Returns each entry's text, model and output tokens. */
  private static List<String> costs(List<SessionEntry> entries) {
    return entries.stream()
        .map(
            entry ->
                entry.text()
                    + entry.model().map(name -> " by " + name).orElse("")
                    + entry.tokens().map(tokens -> " " + tokens.output().orElseThrow()).orElse(""))
        .toList();
  }

  @Test
  void whatIsBothAnEventAndAResponseItemComesOnce() throws Exception {
    assertThat(
            shown(
                META,
                START,
                message("developer", "rules"),
                message("user", "<environment_context>"),
                message("user", "look"),
                item("UserMessage", "'content':[{'type':'text','text':'look'},{'type':'image'}]"),
                message("user", "<skill>steps</skill>"),
                item("Reasoning", "'summary_text':['first','second']"),
                response("reasoning", "'summary':[{'type':'summary_text','text':'first'}]"),
                response("function_call", "'name':'run','call_id':'c','arguments':'{}'"),
                item("CommandExecution", "'id':'c'"),
                response("function_call_output", "'call_id':'c','output':'out'"),
                item("AgentMessage", "'content':[{'type':'Text','text':'done'}]"),
                message("assistant", "done"),
                message("user", "<turn_aborted>stop</turn_aborted>"),
                event("turn_aborted", "'reason':'interrupted'")))
        .containsExactly(
            "context: rules",
            "context: <environment_context>",
            "user: look",
            "context: [image]",
            "context: <skill>steps</skill>",
            "reasoning: first\nsecond",
            "tool_call run: {}",
            "tool_result run: out",
            "assistant: done",
            "context: <turn_aborted>stop</turn_aborted>");
  }

  @Test
  void thePlanIsTheAnswer() throws Exception {
    assertThat(
            shown(
                prompt("plan it"),
                item("Plan", "'text':'steps'"),
                message("assistant", "<proposed_plan>steps</proposed_plan>")))
        .containsExactly("user: plan it", "assistant: steps");
  }

  @Test
  void whatAnAppPutAroundTheWordsIsContext() throws Exception {
    String files = "# Files mentioned by the user:\\n" + "x".repeat(300_000);
    assertThat(
            shown(
                prompt("\\n" + files + "\\n## My request for Codex:\\nfix it"),
                prompt(
                    "<in-app-browser-context a>b</in-app-browser-context>\\n## My request:\\ngo"),
                prompt("<heartbeat>tick</heartbeat>"),
                prompt(
                    "<send_user_message_question_reply>[{\\'question\\':\\'Ship?\\',\\'answer\\':\\'Yes\\'}]</send_user_message_question_reply>"),
                prompt("# My notes\\n## My request:\\nall mine"),
                prompt("<div> is not centred")))
        .containsExactly(
            "context: " + files.replace("\\n", "\n"),
            "user: fix it",
            "context: <in-app-browser-context a>b</in-app-browser-context>",
            "user: go",
            "context: <heartbeat>tick</heartbeat>",
            "context: Ship?",
            "user: Yes",
            "user: # My notes\n## My request:\nall mine",
            "user: <div> is not centred");
  }

  @Test
  void filesThatAreNamedOnTheHeadingsLineAreContextToo() throws Exception {
    assertThat(shown(prompt("# Files mentioned by the user: a\\n## My request:\\nfix it")))
        .containsExactly("context: # Files mentioned by the user: a", "user: fix it");
    assertThat(shown(prompt("# Files mentioned by the user: a ## My request for Codex: go")))
        .endsWith("user: go");
  }

  @Test
  void everyKindOfToolHasItsCallAndResult() throws Exception {
    List<SessionEntry> entries =
        read(
            response("custom_tool_call", "'name':'apply_patch','call_id':'a','input':'*** Begin'"),
            response("custom_tool_call_output", "'call_id':'a','output':{'content':'patched'}"),
            response("function_call", "'name':'see','namespace':'mcp__eye','call_id':'b'"),
            response(
                "function_call_output",
                "'call_id':'b','output':[{'type':'input_text','text':'a"
                    + " cat'},{'type':'input_image'}]"),
            response("local_shell_call", "'call_id':'c','action':{'command':['ls']}"),
            response("web_search_call", "'id':'d','action':{'query':'q'}"),
            response("tool_search_call", "'call_id':'e','arguments':{'query':'t'}"),
            response("tool_search_output", "'call_id':'e','tools':[{'about':'t'}]"),
            response("image_generation_call", "'id':'f','revised_prompt':'a dog','result':'AA'"));

    assertThat(Conversations.shown(entries))
        .containsExactly(
            "tool_call apply_patch: *** Begin",
            "tool_result apply_patch: patched",
            "tool_call mcp__eye__see: ",
            "tool_result mcp__eye__see: a cat",
            "context: [image]",
            "tool_call local_shell: {\"command\":[\"ls\"]}",
            "tool_call web_search: {\"query\":\"q\"}",
            "tool_call tool_search: {\"query\":\"t\"}",
            "tool_result tool_search: [{\"about\":\"t\"}]",
            "tool_call image_generation: a dog",
            "context: [image]");
    assertThat(entries.stream().flatMap(entry -> entry.callId().stream()))
        .containsExactly("a", "a", "b", "b", "c", "d", "e", "e", "f");
  }

  @Test
  void aCallsTokensAreOnItsLastEntryHoweverOftenTheyAreStored() throws Exception {
    List<SessionEntry> entries =
        read(
            model("asked"),
            prompt("go"),
            answer("looking"),
            response("function_call", "'name':'run','call_id':'c','arguments':'ls'"),
            line("token_usage_record", "'model':'served','usage':" + usage(1)),
            response("function_call_output", "'call_id':'c','output':'out'"),
            count(1, 1),
            answer("done"),
            count(1, 1),
            count(2, 3),
            START,
            model("next"),
            prompt("more"),
            answer("cut short"),
            count(2, 3));

    assertThat(costs(entries))
        .containsExactly(
            "go",
            "looking by asked",
            "ls by served 1",
            "out",
            "done by asked 2",
            "more",
            "cut short by next");
    assertThat(entries.get(2).tokens()).contains(TokenCounts.of(70L, 1L, 30L, null));
  }

  @Test
  void aCompactionKeepsWhatCameBeforeAndHasOnlyItsOwnTokens() throws Exception {
    String again = "'replacement_history':[{'type':'message','role':'user','content':'go'}]";
    assertThat(
            costs(
                read(
                    prompt("go"),
                    answer("first"),
                    count(1, 1),
                    message("assistant", "in short"),
                    count(2, 3),
                    line(
                        "compacted",
                        "'message':'Another language model started to solve this problem:\\n"
                            + "in short',"
                            + again),
                    event("context_compacted", "'id':'c'"),
                    answer("second"),
                    count(4, 7),
                    line("compacted", "'message':''," + again))))
        .containsExactly("go", "first 1", "in short 2", "second 4", "");
  }

  @Test
  void aRollbackUndoesWholeTurnsAndNotPrompts() throws Exception {
    assertThat(
            shown(
                START,
                prompt("kept"),
                END,
                START,
                message("user", "context of a turn that crashed"),
                prompt("crashed"),
                START,
                prompt("undone"),
                prompt("steered"),
                END,
                START,
                prompt("undone first"),
                END,
                rollBack(1),
                rollBack(2),
                message("user", "unmarked"),
                prompt("unmarked"),
                rollBack(1),
                prompt("instead")))
        .containsExactly("user: kept", "user: instead");
  }

  @Test
  void thePromptThatCodexWritesForAReviewIsContextAndComesOnce() throws Exception {
    assertThat(
            shown(
                event(
                    "entered_review_mode",
                    "'target':{'type':'uncommittedChanges'},'user_facing_hint':'current changes'"),
                START,
                prompt("Review the changes"),
                prompt("Review the changes"),
                answer("fine")))
        .containsExactly(
            "context: [review: current changes]", "context: Review the changes", "assistant: fine");
  }

  @Test
  void whatOthersPutInAndWhatWentWrongIsContext() throws Exception {
    assertThat(
            shown(
                prompt("imported"),
                message("user", "imported"),
                answer("<EXTERNAL SESSION IMPORTED>"),
                event("task_complete", "'error':{'message':'no quota'}"),
                message("assistant", "from a client"),
                line("inter_agent_communication", "'content':'from an agent'"),
                response(
                    "agent_message", "'content':[{'type':'input_text','text':'from another'}]"),
                event("turn_aborted", "'reason':'replaced'")))
        .containsExactly(
            "user: imported",
            "context: <EXTERNAL SESSION IMPORTED>",
            "context: no quota",
            "context: from a client",
            "context: from an agent",
            "context: from another",
            "context: [turn aborted: replaced]");
  }

  @Test
  void whatWasSpokenIsSaid() throws Exception {
    assertThat(
            shown(
                line("realtime_item", "'type':'realtime_session_started'"),
                line("realtime_item", "'type':'transcript_segment','role':'user','text':'hi'"),
                line(
                    "realtime_item",
                    "'type':'frame','channels':{'voice_transcript':{'role':'assistant','text':'ho'}}")))
        .containsExactly("user: hi", "assistant: ho");
  }

  @Test
  void aSpawnedAgentStartsAfterWhatItsParentGaveIt() throws Exception {
    assertThat(
            shown(
                line("session_meta", "'id':'x','subagent_history_start_ordinal':2"),
                "{'ordinal':1," + message("user", "the prompt of the parent").substring(1),
                "{'ordinal':2," + prompt("the task").substring(1)))
        .containsExactly("user: the task");
  }

  @Test
  void theFirstFormatHasNoEventsAndIsReadFromItsItems() throws Exception {
    assertThat(
            shown(
                "{'id':'x','instructions':null}",
                "{'record_type':'state'}",
                "{'type':'message','role':'user','content':[{'type':'input_text','text':'hi'}]}",
                "{'type':'reasoning','summary':[{'type':'summary_text','text':'hm'}]}",
                "{'type':'message','role':'assistant','content':[{'type':'output_text','text':'ho'}]}"))
        .containsExactly("user: hi", "reasoning: hm", "assistant: ho");
  }

  @Test
  void whatIsDamagedOrUnknownIsNamedAndTheRestIsRead() throws Exception {
    List<SessionEntry> entries =
        read(
            prompt("before"),
            answer("torn").substring(0, 30),
            line("later_bookkeeping", ""),
            item("Hologram", "'id':'h'"),
            response("telepathy", "'id':'t'"),
            message("oracle", "hm"),
            item("UserMessage", "'content':[{'type':'text','text':'after'},{'type':'smell'}]"));

    assertThat(entries)
        .extracting(entry -> entry.notice().isPresent() ? "named" : entry.text())
        .containsExactly("before", "named", "named", "named", "named", "after", "named");
  }

  @Test
  void aRolloutInWhichNothingCanBeReadIsNeverEmpty() throws Exception {
    String whole = " ".repeat(20_000) + "}\n" + Files.readString(codex.rollout(thread));
    for (byte[] content :
        List.of(
            new byte[0],
            new byte[4096],
            ("{" + whole).getBytes(UTF_16),
            ("{" + whole).replace('\n', '\r').getBytes(UTF_8))) {
      Files.write(codex.rollout(thread), content);

      assertThatThrownBy(this::read)
          .isInstanceOfSatisfying(
              SessionControlException.class,
              e -> assertThat(e.reason()).isEqualTo(Reason.STORE_UNREADABLE));
    }
  }
}
