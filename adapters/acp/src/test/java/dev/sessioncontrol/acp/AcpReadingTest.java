package dev.sessioncontrol.acp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.support.internal.Json;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AcpReadingTest extends OnFakeAgent {
  private SessionRef ref;

  @BeforeEach
  void addConversation() {
    ref = agent.add("a", "The title");
    use(agent.adapter().withReading(true));
  }

  private void replay(String id, String updates) {
    for (String update : updates.lines().toList()) {
      agent.replay.add(
          "{\"method\": \"session/update\", \"params\": {\"sessionId\": \"%s\", \"update\": %s}}"
              .formatted(id, update.replace('\'', '"')));
    }
  }

  private void say(String who, String text) {
    replay(
        "a",
        "{'sessionUpdate': '%s_message_chunk', 'content': {'text': '%s'}}".formatted(who, text));
  }

  private List<String> entries() {
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      return entries
          .map(
              entry ->
                  entry.kind().wireName()
                      + entry.tool().map(tool -> " " + tool).orElse("")
                      + ": "
                      + entry.text())
          .toList();
    }
  }

  @Test
  void withoutTheOptInNothingIsLoadedAndNoEmptyBackupStandsInForIt() {
    use(agent.adapter());

    failure(Reason.NO_DOOR, Effect.NONE, this::entries);
    failure(
        Reason.NO_DOOR,
        Effect.NONE,
        () ->
            control.mutate(
                SessionVerb.DELETE, SessionMutation.builder(ref).keepBackup(true).build()));
    assertThat(agent.sent("session/load")).isEmpty();
    assertThat(agent.sessions).containsKey("a");
  }

  @Test
  void aSearchAndACountNeverLoadAndTheSearchSaysSoOnce() {
    agent.create("other");
    agent.create("another");
    SessionRef newest = agent.create("a title too");

    SearchPage page = control.search(SearchQuery.of("TITLE"));
    assertThat(page.hits()).extracting(hit -> hit.row().ref()).containsExactly(newest, ref);
    assertThat(page.problems()).singleElement().asString().contains("only their titles");
    assertThat(control.usage(ALL, UsageReport.By.HARNESS).total().conversations()).isEqualTo(4);
    assertThat(agent.sent("session/load")).isEmpty();
  }

  @Test
  void aLoadNamesTheListedFolderGrantsNothingAndIsClosed() {
    agent.replay.add("{\"id\": \"q\", \"method\": \"fs/read_text_file\", \"params\": {}}");

    assertThat(entries()).isEmpty();
    assertThat(agent.sent("session/load"))
        .containsExactly(
            Json.parse("{\"sessionId\": \"a\", \"cwd\": \"/work\", \"mcpServers\": []}"));
    assertThat(agent.sent("session/close")).hasSize(1);
    assertThat(agent.requests)
        .filteredOn(message -> message.path("id").asText().equals("q"))
        .singleElement()
        .matches(reply -> reply.has("error"));

    agent.item(ref).remove("cwd");
    failure(Reason.STORE_UNREADABLE, Effect.NONE, this::entries);
    assertThat(agent.sent("session/load")).hasSize(1);
  }

  @Test
  void theUpdatesBecomeEntries() {
    say("user", "why?");
    say("user", "<system-reminder>a date</system-reminder>");
    say("user", "<system-reminder>x</system-reminder> typed <system-reminder>y</system-reminder>");
    replay("other", "{'sessionUpdate': 'user_message_chunk', 'content': {'text': 'not ours'}}");
    replay(
        "a",
        """
        {'sessionUpdate': 'user_message_chunk', 'content': {'type': 'image', 'data': 'AA'}}
        {'sessionUpdate': 'user_message_chunk', 'content': {'text': 'hint', 'annotations': {'audience': ['assistant']}}}
        {'sessionUpdate': 'agent_thought_chunk', 'content': {'text': 'hm'}}
        {'sessionUpdate': 'agent_message_chunk', 'messageId': '1', 'content': {'text': 'be'}}
        {'sessionUpdate': 'usage_update', 'used': 1}
        {'sessionUpdate': 'agent_message_chunk', 'messageId': '1', 'content': {'text': 'cause'}}
        {'sessionUpdate': 'agent_message_chunk', 'messageId': '2', 'content': {'text': 'and'}}
        {'sessionUpdate': 'tool_call', 'toolCallId': 'c', 'title': 'ls'}
        {'sessionUpdate': 'tool_call_update', 'toolCallId': 'c', 'rawInput': {'in': 1}, 'content': [{'content': {'text': 'out'}}]}
        {'sessionUpdate': 'tool_call_update', 'toolCallId': 'c', 'status': 'completed', 'content': null}
        {'sessionUpdate': 'tool_call', 'toolCallId': 'c', 'title': 'rm', 'status': 'failed', 'rawOutput': 'no'}
        {'sessionUpdate': 'plan', 'entries': [{'content': 'one'}, {'content': 'two'}]}
        {'sessionUpdate': 'hologram'}
        """);

    assertThat(entries())
        .containsExactly(
            "user: why?",
            "context: <system-reminder>a date</system-reminder>",
            "user: <system-reminder>x</system-reminder> typed <system-reminder>y</system-reminder>",
            "context: [image]",
            "context: hint",
            "reasoning: hm",
            "assistant: because",
            "assistant: and",
            "tool_call ls: {\"in\":1}",
            "tool_result ls: out",
            "tool_call rm: ",
            "tool_result rm: no",
            "context: one\ntwo",
            "context: Passed over content of the unknown type 'hologram'.");
  }

  @Test
  void aCursorOutlastsANewTurnButNotARewrite() {
    say("user", "first");
    say("agent", "second");
    String cursor = control.transcript(ref, null, 1).nextCursor().orElseThrow();
    say("user", "third");
    assertThat(control.transcript(ref, cursor, 1).messages())
        .extracting(TranscriptMessage::text)
        .containsExactly("first");

    agent.replay.remove(0);
    failure(Reason.STALE, Effect.NONE, () -> control.transcript(ref, cursor, 1));
  }

  @Test
  void aDeleteCanKeepABackupThatHoldsTheEntries() {
    say("user", "keep this");
    SessionBackup backup =
        control
            .mutate(SessionVerb.DELETE, SessionMutation.builder(ref).keepBackup(true).build())
            .backup()
            .orElseThrow();

    assertThat(agent.sessions).isEmpty();
    try (Stream<SessionEntry> entries = control.backupEntries(backup)) {
      assertThat(entries).extracting(SessionEntry::text).containsExactly("keep this");
    }
  }
}
