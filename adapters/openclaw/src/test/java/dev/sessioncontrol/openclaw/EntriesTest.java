package dev.sessioncontrol.openclaw;

import static dev.sessioncontrol.openclaw.StateFolder.message;
import static dev.sessioncontrol.testkit.fixtures.Conversations.shown;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EntriesTest extends OpenClawTestBase {
  private static final SessionRef IN_DATABASE = StateFolder.ref("agent:main:notes");
  private static final SessionRef IN_FILE = StateFolder.ref("agent:old:notes");

  @BeforeEach
  void addConversations() {
    state.add(IN_DATABASE.id(), Json.object());
    state.write("agents/old/sessions/sessions.json", "{\"agent:old:notes\":{\"sessionId\":\"a\"}}");
  }

  @Test
  void whatIsAroundAPromptIsContextAndTheWordsStayOneMessage() {
    String sender = "Sender: \u27e6openclaw:ctx\u27e7\n```json\n{}\n```";
    List<SessionEntry> entries =
        events(
            String.join(
                "\n",
                prompt("[Telegram Ann 2026-12-25 08:20 UTC] hi\n[message_id: 7]"),
                prompt(sender + "\n\nfrom a chat"),
                prompt("[ERROR 2026-12-25 08:20] a pasted log"),
                prompt("[cron:j1 news] read the news")));

    assertThat(shown(entries))
        .containsExactly(
            "context: [Telegram Ann 2026-12-25 08:20 UTC]\n[message_id: 7]",
            "user: hi",
            "context: " + sender,
            "user: from a chat",
            "user: [ERROR 2026-12-25 08:20] a pasted log",
            "context: [cron:j1 news] read the news");
  }

  @Test
  void whatNoPersonTypedAndNoModelAnsweredIsContext() {
    List<SessionEntry> entries =
        messages(
            """
            {"role":"user","content":"from an agent","provenance":{"kind":"inter_session"}}
            {"role":"user","content":"hidden","display":false}
            {"role":"user","content":"why (a)?\\n\\nPage: Cron",\
            "__openclaw":{"workContext":{"text":"why (a)?"},"media":[{"kind":"audio"}]}}
            {"role":"assistant","content":"NO_REPLY","model":"m","usage":{"input":3}}
            {"role":"assistant","content":"a note","provider":"openclaw","model":"gateway-injected"}
            {"role":"assistant","content":"a copy","openclawDeliveryMirror":{"kind":"channel-final"}}
            {"role":"assistant","content":"sent","provider":"openclaw","model":"delivery-mirror"}
            {"role":"assistant","content":"Well","provider":"openclaw","model":"gateway-injected",\
            "openclawAbort":{"aborted":true}}
            """);

    assertThat(shown(entries))
        .containsExactly(
            "context: from an agent",
            "context: hidden",
            "context: Page: Cron",
            "user: why (a)?",
            "context: [audio]",
            "context: NO_REPLY",
            "context: a note",
            "context: a copy",
            "assistant: sent",
            "assistant: Well",
            "context: Interrupted");
    assertThat(entries.get(5).tokens()).contains(TokenCounts.of(3L, null, null, null));
    assertThat(entries.stream().flatMap(entry -> entry.model().stream())).containsExactly("m");
  }

  @Test
  void aCallThatAToolMadeAndAnotherRuntimesResultAreRead() {
    List<SessionEntry> entries =
        messages(
            """
            {"role":"custom","customType":"openclaw.nested-tool.v1","content":"","details":\
            {"toolName":"read","toolCallId":"c","input":{"path":"a"},\
            "result":{"content":[{"type":"text","text":"inner"}]}}}
            {"role":"toolResult","toolName":"bash","content":[{"type":"toolResult","text":"out"}]}
            """);

    assertThat(shown(entries))
        .containsExactly(
            "tool_call read: {\"path\":\"a\"}", "tool_result read: inner", "tool_result bash: out");
  }

  @Test
  void withNoIndexTheBranchFollowsParentsAndLeaves() {
    List<SessionEntry> entries =
        events(
            String.join(
                "\n",
                linked("a", null, ""),
                linked("retried", "a", ""),
                linked("b", "a", ""),
                linked("rewound", "b", ""),
                leaf("b", ",\"appendParentId\":\"rewound\""),
                linked("c", "rewound", ""),
                linked("aside", "c", ",\"appendMode\":\"side\""),
                linked("d", "aside", ""),
                linked("e", "lost", ""),
                linked("undone", "e", ""),
                leaf("e", "")));

    assertThat(entries).map(SessionEntry::text).containsExactly("a", "b", "c", "d", "e");
  }

  @Test
  void aRewindOfTheFirstPromptLeavesNothing() {
    assertThat(events(linked("a", null, "") + "\n{\"type\":\"leaf\",\"targetId\":null}")).isEmpty();
  }

  @Test
  void aMessageInAnEventOfAnUnknownTypeIsNamed() {
    String later = "{\"type\":\"hologram\",\"message\":{\"role\":\"assistant\"}}";

    assertThat(shown(events(linked("a", null, "") + "\n" + later)))
        .satisfiesExactly(
            first -> assertThat(first).isEqualTo("user: a"),
            unknown -> assertThat(unknown).contains("Passed over", "hologram"));
  }

  @Test
  void manyMissingParentsLoseNoEventAndReviveNoAbandonedOne() {
    List<String> ids = IntStream.range(0, 20).mapToObj(number -> "m" + number).toList();
    Stream<String> start =
        Stream.of(linked("a", null, ""), linked("left", "a", ""), linked("b", "a", ""));
    Stream<String> orphans = ids.stream().map(id -> linked(id, "gone " + id, ""));

    assertThat(events(String.join("\n", Stream.concat(start, orphans).toList())))
        .map(SessionEntry::text)
        .containsExactlyElementsOf(Stream.concat(Stream.of("a", "b"), ids.stream()).toList());
  }

  @Test
  void aDamagedEventIsNamedAndTheRestIsRead() {
    store(linked("a", null, "") + "\n{\"id\":\"b\",\"mess\n" + linked("c", "b", ""));

    for (SessionRef ref : List.of(IN_DATABASE, IN_FILE)) {
      assertThat(shown(read(ref)))
          .satisfiesExactly(
              first -> assertThat(first).isEqualTo("user: a"),
              damage -> assertThat(damage).startsWith("context: Passed over"),
              last -> assertThat(last).isEqualTo("user: c"));
    }
  }

  @Test
  void whatTheGatewayShowsInPlaceOfAnEventMeansTheSame() {
    store(
        inEvents(
            """
            {"role":"system","content":"Compaction","__openclaw":{"kind":"compaction"}}
            {"role":"assistant","content":"forwarded","provenance":{"kind":"inter_session"}}
            {"role":"assistant","content":"The run failed.","stopReason":"error"}
            """));
    state.addEvent(IN_DATABASE.id(), message("toolResult", "x".repeat(2_000_001)));

    try (Stream<SessionEntry> stream = openClaw.control(true).entries(IN_DATABASE)) {
      List<SessionEntry> entries = stream.toList();
      assertThat(shown(entries.subList(0, 3)))
          .containsExactly("compaction: ", "context: forwarded", "context: Error: The run failed.");
      assertThat(entries.get(3).text()).hasSize(2_000_000);
      assertThat(entries.get(3).notice().map(Notice::code)).contains(Notice.CUT);
    }
  }

  @Test
  void wordsThatTheGatewayShowsApartSurviveFetchingTheRestOfTheirMessage() {
    ObjectNode event = message("assistant", "x".repeat(9000));
    event.withObject("/message").put("aside", "I look.");
    state.addEvent(IN_DATABASE.id(), event);

    assertThat(openClaw.control(true).transcript(IN_DATABASE).messages())
        .map(TranscriptMessage::text)
        .containsExactly("I look.\n" + "x".repeat(9000));
  }

  @Test
  void withNoLabelTheTitleIsTheSubjectAndThenTheFirstPrompt() {
    store(
        String.join(
            "\n",
            prompt("[OpenClaw heartbeat poll]"),
            prompt("/status"),
            prompt("[Fri 2026-12-25 08:20 UTC] plan the trip"),
            prompt("and then")));
    state.add("agent:main:group", Json.object().put("subject", "Family"));
    SessionControl control = openClaw.control();

    assertThat(control.stream(FakeOpenClaw.query().build()))
        .map(row -> row.title().orElse(""))
        .containsExactly("Family", "plan the trip", "plan the trip");

    state.addEvent(IN_DATABASE.id(), "{\"type\":\"reset\"}");
    state.addEvent(IN_DATABASE.id(), prompt("a new subject"));
    assertThat(control.find(IN_DATABASE).flatMap(SessionRow::title)).contains("a new subject");
  }

  @Test
  void aGatewaysRowHasItsDerivedTitleUnlessThatIsTheSessionId() {
    state.add("agent:main:a", Json.object().put("derivedTitle", "Plan the trip"));
    state.add(
        "agent:main:b",
        Json.object()
            .put("sessionId", "1234abcd-5678")
            .put("derivedTitle", "1234abcd (2026-07-01)"));

    assertThat(openClaw.control(true).stream(FakeOpenClaw.query().build()))
        .map(row -> row.title().orElse(""))
        .containsExactly("", "Plan the trip", "");
  }

  @Test
  void aRowHasTheBranchOfItsWorktree() {
    SessionRef ref =
        state.add(
            "agent:main:w", Json.object().set("worktree", Json.object().put("branch", "fix")));

    assertThat(openClaw.control().find(ref).flatMap(SessionRow::gitBranch)).contains("fix");
  }

  private static String prompt(String text) {
    return Json.write(message("user", text));
  }

  /** Returns a prompt whose text is its id. */
  private static String linked(String id, String parent, String more) {
    String event = Json.write(message("user", id).put("id", id).put("parentId", parent));
    return event.substring(0, event.length() - 1) + more + "}";
  }

  private static String leaf(String target, String more) {
    return "{\"type\":\"leaf\",\"id\":\"to %s\",\"targetId\":\"%<s\"%s}".formatted(target, more);
  }

  private static String inEvents(String messages) {
    return messages.replaceAll("(?m)^.+$", "{\"type\":\"message\",\"message\":$0}");
  }

  private List<SessionEntry> messages(String oneALine) {
    return events(inEvents(oneALine));
  }

  /** Returns the entries of some events, which are the same in the database and in a file. */
  private List<SessionEntry> events(String oneALine) {
    store(oneALine);
    List<SessionEntry> entries = read(IN_DATABASE);
    assertThat(read(IN_FILE)).isEqualTo(entries);
    return entries;
  }

  private void store(String oneALine) {
    oneALine.lines().forEach(event -> state.addEvent(IN_DATABASE.id(), event));
    state.write("agents/old/sessions/a.jsonl", oneALine + "\n");
  }

  private List<SessionEntry> read(SessionRef ref) {
    return Conversations.read(new OpenClawAdapter(), openClaw.environment, ref);
  }
}
