package dev.sessioncontrol.copilot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.UsageReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CopilotReadingTest extends OnFakeCopilot {
  private static final String USED =
      "{'model':'big','apiCallId':'c','inputTokens':113,'cacheReadTokens':10,'cacheWriteTokens':3,'outputTokens':25}";

  private static TokenCounts tokens(long calls) {
    return TokenCounts.of(100 * calls, 25 * calls, 10 * calls, 3 * calls);
  }

  private void append(String type, String fields) throws IOException {
    copilot.append(ref, FakeCopilot.event(type, fields));
  }

  private List<SessionEntry> entries() {
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      return entries.toList();
    }
  }

  private List<String> shown() {
    return entries().stream().map(entry -> entry.kind() + " " + entry.text()).toList();
  }

  private SessionRow rowWith(String workspace) throws IOException {
    Files.writeString(copilot.workspace(ref), workspace);
    return control.find(ref).orElseThrow();
  }

  @Test
  void aTitleIsTheTextThatWasWritten() throws IOException {
    String emoji = "a" + "😀".repeat(1500);
    Map<String, String> titles =
        Map.of(
            "yes", "yes",
            "1_000", "1_000",
            "'it''s: 012'", "it's: 012",
            "|-\n  two \"x\"\n  cwd: lines", "two \"x\" cwd: lines",
            "\"a\\Lb\\Pc\\Nd\\_e\"", "a b c d\u00a0e",
            "null", "prompt");
    for (Map.Entry<String, String> title : titles.entrySet()) {
      assertThat(rowWith("name: " + title.getKey() + "\n").title()).contains(title.getValue());
    }
    assertThat(rowWith("name: " + emoji + "\n").title().orElseThrow()).startsWith("a😀😀");
  }

  @Test
  void whatTheWorkspaceLacksComesFromTheLog() throws IOException {
    assertThat(rowWith("summary: older\nbranch: main\ncwd: /now\n"))
        .returns(Optional.of("older"), SessionRow::title)
        .returns(Optional.of("main"), SessionRow::gitBranch)
        .returns(Optional.of("/now"), SessionRow::cwd);

    Files.delete(copilot.workspace(ref));
    assertThat(control.find(ref).orElseThrow())
        .returns(Optional.of("prompt"), SessionRow::title)
        .returns(Optional.of("/at first"), SessionRow::cwd)
        .returns(Optional.of(Instant.parse("2026-03-01T09:00:00Z")), SessionRow::createdAt);
  }

  @Test
  void aMaintenanceSessionIsAChildOfTheOneThatStartedIt() throws IOException {
    SessionRef child = copilot.create("child");
    String start = "'detachedFromSpawningParentSessionId':'" + ref.id() + "'";
    Files.writeString(copilot.log(child), FakeCopilot.event("session.start", start));

    assertThat(control.find(child).orElseThrow().parent()).contains(ref);
  }

  @Test
  void filesThatAnEditorSavedReadTheSameAndDamageIsNamed() throws IOException {
    for (Path file : List.of(copilot.log(ref), copilot.workspace(ref))) {
      Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n\r\n"));
    }
    copilot.append(ref, "{\"type\":\"user.mess");
    assertThat(shown()).containsExactly("USER prompt", "ASSISTANT ok");
    assertThat(control.find(ref).orElseThrow().title()).contains("a title");
    assertThat(control.find(ref).orElseThrow().createdAt()).isPresent();

    copilot.append(ref, "\n");
    assertThat(entries().get(2).notice().orElseThrow().code()).isEqualTo(Notice.UNREADABLE);
  }

  @Test
  void aLogInAnotherFormIsUnreadableAndNotEmpty() throws IOException {
    Files.writeString(copilot.log(ref), Files.readString(copilot.log(ref)).replace('\n', '\r'));

    assertThat(assertThrows(SessionControlException.class, this::entries).reason())
        .isEqualTo(Reason.STORE_UNREADABLE);
  }

  @Test
  void onlyWhatTheUserAndTheMainAgentSaidAreMessages() throws IOException {
    append("user.message", "'content':'a skill','source':'skill-pdf'");
    append("user.message", "'content':'go on','isAutopilotContinuation':true");
    append(
        "user.message",
        "'content':'/review','source':'command-review','attachments':[{'type':'blob'}]");
    append("system.message", "'content':'the system prompt'");
    append("assistant.reasoning", "'content':'hmm'");
    append("assistant.message", "'content':'found','reasoningText':'mine','parentToolCallId':'t'");
    append("tool.user_requested", "'toolName':'shell','toolCallId':'u','arguments':{'x':1}");
    append("tool.execution_complete", "'toolCallId':'u','error':{'message':'denied'}");
    append("session.compaction_complete", "'success':false");
    append("session.error", "'message':'no quota'");
    append("session.context_cleared", "");

    assertThat(shown())
        .containsExactly(
            "USER prompt",
            "ASSISTANT ok",
            "CONTEXT a skill",
            "CONTEXT go on",
            "USER /review",
            "CONTEXT [blob]",
            "REASONING hmm",
            "CONTEXT found",
            "TOOL_CALL {\"x\":1}",
            "TOOL_RESULT denied",
            "CONTEXT no quota",
            "COMPACTION ");
  }

  @Test
  void aCallsTokensAreOnItsLastChunkAlone() throws IOException {
    append("session.usage_record", "'usage':" + USED);
    append("session.usage_record", "'usage':{'apiCallId':'other','outputTokens':1}");
    append("assistant.message", "'content':'a','apiCallId':'c','chunkIndex':0,'chunkCount':2");
    append("assistant.message", "'content':'b','apiCallId':'c','chunkIndex':1,'chunkCount':2");

    assertThat(entries().subList(2, 4))
        .extracting(SessionEntry::tokens)
        .containsExactly(Optional.empty(), Optional.of(tokens(1)));
  }

  @Test
  void totalsCountOnlyBeforeTheFirstRecordOfACallAndOnceInAFork() throws IOException {
    String totals = "'modelMetrics':{'big':{'usage':%s}}";
    String twice =
        "{'inputTokens':226,'cacheReadTokens':20,'cacheWriteTokens':6,'outputTokens':50}";
    append("session.shutdown", totals.formatted(USED));
    append("session.shutdown", totals.formatted(USED));
    append("session.shutdown", "'eventsFileSizeBytes':1," + totals.formatted(twice));
    append("session.usage_record", "'usage':" + USED);
    append("session.shutdown", totals.formatted("{'outputTokens':9999}"));
    append("session.compaction_complete", "'compactionTokensUsed':" + USED);
    Files.writeString(copilot.log(copilot.create("fork")), Files.readString(copilot.log(ref)));

    UsageReport report = control.usage(SessionQuery.builder().build(), UsageReport.By.MODEL);
    assertThat(report.problems()).isEmpty();
    assertThat(report.total().tokens()).isEqualTo(tokens(5));
  }
}
