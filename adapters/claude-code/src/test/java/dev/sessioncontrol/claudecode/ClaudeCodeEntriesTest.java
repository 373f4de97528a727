package dev.sessioncontrol.claudecode;

import static dev.sessioncontrol.support.fixtures.Calls.failure;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A record's place is written as its id and its parent's: {@code "3<2"}, or {@code "1"}. */
class ClaudeCodeEntriesTest extends OnFakeClaude {
  private static final ObjectNode ONE = user("1", "one");
  private static final ObjectNode TWO = answer("2<1", "two");

  @Test
  void aRewoundTurnIsLeftOutWithItsTools() throws IOException {
    assertThat(
            shown(
                ONE,
                TWO,
                user("c<2", "<local-command-caveat>x</local-command-caveat>").put("isMeta", true),
                user("3<c", "regretted"),
                call("4<3", "m"),
                result("r<4"),
                user("5<2", "five"),
                answer("6<5", "six")))
        .containsExactly("user: one", "assistant: two", "user: five", "assistant: six");
  }

  @Test
  void aRewindCountsBeforeAnythingElseIsSaid() throws IOException {
    JsonNode rewind = json("{'type':'last-prompt','leafUuid':'2','explicit':true}");
    JsonNode routine = json("{'type':'last-prompt','leafUuid':'1'}");
    assertThat(shown(ONE, TWO, user("3<2", "regretted"), rewind, routine))
        .containsExactly("user: one", "assistant: two");
    assertThat(shown(ONE, TWO, json("{'type':'last-prompt','leafUuid':null,'explicit':true}")))
        .isEmpty();
    assertThat(shown(ONE, TWO, user("3", "anew"))).containsExactly("user: anew");
  }

  @Test
  void recordsThatNameNoParentFollowOneAnother() throws IOException {
    ObjectNode[] records = {
      user("1", "one"), answer("2", "two"), user("3", "three"), call("4", "m"), answer("5", "five")
    };
    List<String> all =
        List.of(
            "user: one",
            "assistant: two",
            "user: three",
            "tool_call Read: {\"of\":\"4\"}",
            "assistant: five");
    assertThat(shown(records)).isEqualTo(all);

    Stream.of(records).forEach(record -> record.remove("parentUuid"));
    assertThat(shown(records)).isEqualTo(all);
    assertThat(
            shown(
                records[0],
                records[2],
                user("m", "meta").put("isMeta", true).without("parentUuid")))
        .containsExactly("user: one", "user: three", "context: meta");
  }

  @Test
  void aSummaryWithNoBoundaryKeepsWhatCameBefore() throws IOException {
    assertThat(shown(ONE, TWO, user("s", "in short").put("isCompactSummary", true), on("s")))
        .containsExactly("user: one", "assistant: two", "compaction: in short", "user: on");
  }

  @Test
  void wordsBetweenTwoRemindersStayInThePrompt() throws IOException {
    String reminder = "\n<system-reminder>x</system-reminder>";
    assertThat(shown(user("1", "why this?" + reminder + "\nand fix it" + reminder + reminder)))
        .containsExactly(
            "user: why this?" + reminder + "\nand fix it",
            "context: " + reminder.strip() + reminder);
  }

  @Test
  void aPasteIsUnwrappedThoughItsIdHasAHyphen() throws IOException {
    assertThat(shown(user("1", "<pasted_content id=\"a-1\">a log</pasted_content> why?")))
        .containsExactly("user: a log why?");
  }

  @Test
  void anAnswerThatWasTriedAgainIsLeftOut() throws IOException {
    assertThat(shown(ONE, call("x<1", "m"), result("y<x"), TWO))
        .containsExactly("user: one", "assistant: two");
  }

  @Test
  void progressASubagentAndAStrayHookAreNoLeaf() throws IOException {
    assertThat(
            shown(
                ONE,
                at("p<1", "{'type':'progress'}"),
                answer("2<p", "two"),
                at("q<1", "{'type':'progress'}"),
                user("s", "a task").put("isSidechain", true),
                at("h", "{'type':'attachment','attachment':{'type':'hook_success'}}")))
        .containsExactly("user: one", "assistant: two");
  }

  @Test
  void toolsThatRanAtOnceAllShowWhicheverEndedLast() throws IOException {
    assertThat(
            shown(
                ONE,
                call("a<1", "m"),
                call("b<a", "m"),
                call("c<b", "m"),
                result("C<c"),
                at("h<C", "{'type':'attachment','attachment':{'content':['from a hook']}}"),
                result("A<a"),
                result("B<b"),
                answer("2<A", "two")))
        .containsExactly(
            "user: one",
            "tool_call Read: {\"of\":\"a\"}",
            "tool_call Read: {\"of\":\"b\"}",
            "tool_call Read: {\"of\":\"c\"}",
            "tool_result Read: c",
            "context: from a hook",
            "tool_result Read: a",
            "tool_result Read: b",
            "assistant: two");
  }

  @Test
  void aLateResultIsNoLeafAndShowsOnlyIfItsCallDoes() throws IOException {
    assertThat(
            shown(
                ONE,
                call("a<1", "m"),
                user("x<a", "regretted"),
                call("b<x", "n"),
                user("3<a", "three"),
                result("A<a"),
                result("B<b")))
        .containsExactly(
            "user: one", "tool_call Read: {\"of\":\"a\"}", "user: three", "tool_result Read: a");
  }

  @Test
  void theTokensOfACallAreOnItsLastEntryAlone() throws IOException {
    List<SessionEntry> entries =
        read(
            ONE,
            part("t<1", "m", 1, "{'type':'thinking','thinking':'hmm'}"),
            call("a<t", "m"),
            result("A<a"),
            part("b<A", "m", 2, "{'type':'text','text':'so'}"),
            part("e<b", "m", 25, "{'type':'text','text':''}"),
            part("f<e", "n", 7, "{'type':'text','text':'done'}"));

    assertThat(entries)
        .extracting(entry -> entry.tokens().orElse(null))
        .containsExactly(
            null,
            null,
            null,
            null,
            TokenCounts.of(3L, 25L, 4L, 5L),
            TokenCounts.of(3L, 7L, 4L, 5L));
    assertThat(entries)
        .extracting(entry -> entry.model().orElse(""))
        .containsExactly("", "opus", "opus", "", "opus", "opus");
    assertThat(entries.get(3).callId()).isEqualTo(entries.get(2).callId()).contains("a");
  }

  @Test
  void whatCameBeforeACompactionStaysOnceHoweverItWasPreserved() throws IOException {
    ObjectNode summary = user("s<b", "summed up").put("isCompactSummary", true);
    String listed = "{'preservedMessages':{'anchorUuid':'s','uuids':['2']}}";
    String segment = "{'preservedSegment':{'anchorUuid':'s','headUuid':'2','tailUuid':'2'}}";
    String start = "{'preservedMessages':{'anchorUuid':'b','uuids':['1']}}";
    List<String> expected =
        List.of("user: one", "assistant: two", "compaction: summed up", "user: on");

    assertThat(shown(ONE, TWO, user("x<2", "regretted"), boundary("2", "{}"), summary, on("s")))
        .isEqualTo(expected);
    assertThat(shown(ONE, TWO, boundary("gone", "{}"), summary, on("s"))).isEqualTo(expected);
    assertThat(shown(ONE, TWO, boundary("1", listed), summary, on("s"))).isEqualTo(expected);
    assertThat(shown(ONE, TWO, boundary("2", listed), summary, on("2"))).isEqualTo(expected);
    assertThat(shown(ONE, TWO, boundary("2", segment), summary, on("2"))).isEqualTo(expected);
    assertThat(shown(ONE, TWO, boundary("1", start), summary, on("s"))).isEqualTo(expected);
    assertThat(shown(ONE, TWO, boundary("2", listed), summary, answer("2<s", "two"), on("2")))
        .containsExactly("user: one", "compaction: summed up", "assistant: two", "user: on");
    assertThat(shown(ONE, TWO, boundary("2", "{}"), summary, on("2")))
        .as("rewound to before it")
        .containsExactly("user: one", "assistant: two", "user: on");
  }

  @Test
  void aCommandIsAPromptAndWhatItBringsIsContext() throws IOException {
    assertThat(
            shown(
                user(
                    "1",
                    "<command-name>/triage</command-name>"
                        + "<command-args>the button is dead</command-args>"),
                user("2<1", "Triage this").put("isMeta", true),
                system(
                    "3<2",
                    "<command-message>cost</command-message><command-name>/cost</command-name>"),
                system("4<3", "<local-command-stdout>$1</local-command-stdout>"),
                user("5<4", "<bash-input>ls</bash-input>"),
                user("6<5", "<bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>")))
        .containsExactly(
            "user: /triage the button is dead",
            "context: Triage this",
            "user: /cost",
            "context: <local-command-stdout>$1</local-command-stdout>",
            "user: ! ls",
            "context: <bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>");
  }

  @Test
  void aQuestionBehindAnEditorsNoteIsThePromptAndTheTitle() throws IOException {
    for (String note :
        List.of(
            "<ide_opened_file>a.ts</ide_opened_file>",
            "<ide_selection>" + "x".repeat(300_000) + "</ide_selection>")) {
      assertPrompt(user("1", note + " why?"), "why?", "context: " + note, "user: why?");
    }
    ObjectNode hosted = user("1", "Open: a.ts\nwhy [[ref]]?");
    hosted.set("hostText", json("[{'text':'Open: a.ts'},{'text':'[[ref]]','shown':'@b'}]"));
    assertPrompt(hosted, "why @b?", "context: Open: a.ts\n[[ref]]", "user: why @b?");
    String reminder = "<system-reminder>be brief</system-reminder>";
    assertPrompt(user("1", "why?\n" + reminder), "why?", "user: why?", "context: " + reminder);
  }

  @Test
  void aPasteIsUnwrappedAndAPromptMayStartWithATag() throws IOException {
    assertPrompt(
        user("1", "see\n<pasted_content id=\"a\">\nthis\n</pasted_content id=\"a\">\n"),
        "see this",
        "user: see\nthis");
    assertPrompt(
        user("1", "<div> is not centred"), "<div> is not centred", "user: <div> is not centred");
    assertPrompt(
        user("1", "<command-name>/triage</command-name><command-args>it</command-args>"),
        "/triage it",
        "user: /triage it");
  }

  @Test
  void whatOthersPutInIsContextAndAPromptInMidTurnIsNot() throws IOException {
    String queued = "{'type':'attachment','attachment':{'type':'queued_command',%s}}";
    assertThat(
            shown(
                ONE,
                at("2<1", queued.formatted("'prompt':'meanwhile'")),
                at("3<2", queued.formatted("'prompt':'done','commandMode':'task-notification'")),
                at("4<3", "{'type':'user','origin':{'kind':'peer'},'message':{'content':'hi'}}"),
                at("5<4", "{'type':'attachment','rendered':[{'content':'the date'}]}"),
                at("6<5", "{'type':'attachment','attachment':{'type':'file','filename':'a'}}"),
                at("7<6", "{'type':'attachment','attachment':{'type':'prompt_snapshot'}}"),
                user("8<7", "[Request interrupted by user]"),
                answer("9<8", "API Error").put("isApiErrorMessage", true),
                user("a<9", "<teammate-message teammate_id=\"b\">ready</teammate-message>")))
        .containsExactly(
            "user: one",
            "user: meanwhile",
            "context: done",
            "context: hi",
            "context: the date",
            "context: [file a]",
            "context: [Request interrupted by user]",
            "context: API Error",
            "context: <teammate-message teammate_id=\"b\">ready</teammate-message>");
  }

  @Test
  void picturesServerToolsAndUnknownPartsAreNamed() throws IOException {
    assertThat(
            shown(
                at("1", "{'type':'user','message':{'content':[{'type':'image'}]}}"),
                part("2<1", "m", 1, "{'type':'server_tool_use','id':'s','name':'web','input':{}}"),
                part(
                    "3<2",
                    "m",
                    1,
                    "{'type':'web_search_tool_result','tool_use_id':'s','content':[{'url':'u'}]}"),
                part("4<3", "m", 1, "{'type':'redacted_thinking'},{'type':'hologram'}"),
                json("{'type':'a-later-note'}")))
        .containsExactly(
            "context: [image]",
            "tool_call web: {}",
            "tool_result web: [{\"url\":\"u\"}]",
            "context: Passed over content of the unknown type 'hologram'.");
  }

  @Test
  void aDamagedParentIsNamedAndTheRestIsRead() throws IOException {
    SessionRef ref =
        claude.store(FakeClaude.lines(ONE) + "{\"uuid\":\"2\",\"par\n" + FakeClaude.lines(on("2")));
    assertThat(Conversations.shown(read(ref)))
        .satisfiesExactly(
            first -> assertThat(first).isEqualTo("user: one"),
            second -> assertThat(second).contains("Passed over a line that is not a JSON record"),
            third -> assertThat(third).isEqualTo("user: on"));
  }

  @Test
  void aLostPromptDoesNotBringBackWhatWasRewoundBeforeIt() throws IOException {
    JsonNode rewind = json("{'type':'last-prompt','leafUuid':'2','explicit':true}");
    assertThat(shown(ONE, TWO, user("3<2", "regretted"), rewind, answer("5<4", "five")))
        .filteredOn(entry -> !entry.contains("Passed over the record '4'"))
        .containsExactly("user: one", "assistant: two", "assistant: five");
  }

  @Test
  void parentsThatWereNeverWrittenAreNamedAndTheRestIsRead() throws IOException {
    List<JsonNode> records = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      records.add(user("u" + i + "<lost" + i, "said"));
      records.add(user("x" + i + "<u" + i, "regretted"));
      records.add(answer("a" + i + "<u" + i, "answered"));
    }
    List<String> shown = shown(records.toArray(JsonNode[]::new));

    assertThat(shown).hasSize(60);
    for (int i = 0; i < 20; i++) {
      assertThat(shown.get(3 * i)).contains("Passed over the record 'lost" + i + "'");
      assertThat(shown.subList(3 * i + 1, 3 * i + 3))
          .containsExactly("user: said", "assistant: answered");
    }
  }

  @Test
  void aParentWrittenAfterItsChildShowsOnceWhereItWasWritten() throws IOException {
    ObjectNode hook = at("h<A", "{'type':'attachment','attachment':{'content':'checked'}}");
    assertThat(
            shown(
                ONE,
                call("a<1", "m"),
                call("b<a", "m"),
                hook,
                result("A<a"),
                result("B<b"),
                answer("2<h", "two")))
        .containsExactly(
            "user: one",
            "tool_call Read: {\"of\":\"a\"}",
            "tool_call Read: {\"of\":\"b\"}",
            "context: checked",
            "tool_result Read: a",
            "tool_result Read: b",
            "assistant: two");
    assertThat(
            shown(
                ONE,
                TWO,
                user("x<2", "regretted"),
                hook,
                user("3<2", "three"),
                answer("A<3", "so"),
                on("h")))
        .containsExactly(
            "user: one",
            "assistant: two",
            "context: checked",
            "user: three",
            "assistant: so",
            "user: on");
    assertThat(shown(TWO, ONE, on("2"))).containsExactly("assistant: two", "user: one", "user: on");
  }

  @Test
  void aParentFarAfterItsChildIsNotSaidToBeLacking() throws IOException {
    List<JsonNode> records = new ArrayList<>(List.of(ONE, answer("3<2", "three")));
    records.addAll(Collections.nCopies(20, json("{'type':'progress'}")));
    records.addAll(List.of(user("2<1", "far"), on("3")));
    List<String> shown = new ArrayList<>(shown(records.toArray(JsonNode[]::new)));

    assertThat(shown.remove(1)).contains("Passed over the record '2'", "has out of order");
    assertThat(shown).containsExactly("user: one", "assistant: three", "user: on");
  }

  @Test
  void aPromptInTheMiddleOfACallDoesNotCountItTwice() throws IOException {
    String queued = "{'type':'attachment','attachment':{'type':'queued_command','prompt':'wait'}}";
    for (JsonNode prompt : List.of(json(queued), at("q<a", queued))) {
      String place = "b<" + prompt.path("uuid").asText("a");
      assertThat(read(ONE, call("a<1", "m"), prompt, call(place, "m")))
          .extracting(entry -> entry.tokens().isPresent())
          .containsExactly(false, false, false, true);
    }
  }

  @Test
  void whatAHookObjectedIsContext() throws IOException {
    String hook = "{'type':'attachment','attachment':{'type':'hook_%s_error',%s}}";
    assertThat(
            shown(
                ONE,
                at("2<1", hook.formatted("blocking", "'blockingError':{'blockingError':'no'}")),
                at("3<2", hook.formatted("non_blocking", "'stderr':'lint is missing'")),
                user("4<3", "Stop hook feedback:\nrun the tests"),
                user("5<4", "Stop hook feedback: how do I turn it off?")))
        .containsExactly(
            "user: one",
            "context: no",
            "context: lint is missing",
            "context: Stop hook feedback:\nrun the tests",
            "user: Stop hook feedback: how do I turn it off?");
  }

  @Test
  void aFileInAnotherEncodingIsUnreadableNotEmpty() throws IOException {
    SessionRef ref = claude.store("");
    Files.writeString(claude.transcript(ref), FakeClaude.lines(ONE, TWO), UTF_16);
    failure(Reason.STORE_UNREADABLE, () -> control.transcript(ref));
  }

  @Test
  void aCursorStaysOnItsBranchAfterARewind() throws IOException {
    SessionRef ref = claude.store(ONE, TWO, on("2"));
    Optional<String> cursor = control.transcript(ref, null, 1).nextCursor();
    claude.append(ref, FakeClaude.lines(user("9", "anew")));
    assertThat(control.transcript(ref, cursor.orElseThrow(), 5).messages())
        .extracting(TranscriptMessage::text)
        .containsExactly("two", "one");
  }

  private void assertPrompt(JsonNode prompt, String title, String... entries) throws IOException {
    SessionRef ref = claude.store(prompt);
    assertThat(title(ref)).isEqualTo(title);
    assertThat(Conversations.shown(read(ref))).containsExactly(entries);
  }

  private List<String> shown(JsonNode... records) throws IOException {
    return Conversations.shown(read(records));
  }

  private List<SessionEntry> read(JsonNode... records) throws IOException {
    return read(claude.store(records));
  }

  private List<SessionEntry> read(SessionRef ref) {
    return Conversations.read(claude.adapter(), claude.environment, ref);
  }

  private static JsonNode json(String singleQuoted) {
    return Json.parse(singleQuoted.replace('\'', '"'));
  }

  private static ObjectNode at(String place, String record) {
    return at(place, (ObjectNode) json(record));
  }

  private static ObjectNode at(String place, ObjectNode record) {
    String[] ids = place.split("<", 2);
    return record.put("uuid", ids[0]).put("parentUuid", ids.length > 1 ? ids[1] : null);
  }

  private static ObjectNode user(String place, String text) {
    return at(place, FakeClaude.prompt(text));
  }

  private static ObjectNode on(String parent) {
    return user("on<" + parent, "on");
  }

  private static ObjectNode answer(String place, String text) {
    return at(place, FakeClaude.message("assistant", text));
  }

  private static ObjectNode system(String place, String text) {
    return at(place, "{'type':'system','subtype':'local_command'}").put("content", text);
  }

  private static ObjectNode part(String place, String call, int outputTokens, String part) {
    return at(
        place,
        """
        {'type':'assistant','message':{'id':'%s','model':'opus','content':[%s],'usage':{
          'input_tokens':3,'output_tokens':%d,'cache_read_input_tokens':4,
          'cache_creation_input_tokens':5}}}
        """
            .formatted(call, part, outputTokens));
  }

  /** The tool's call has the id of its record. */
  private static ObjectNode call(String place, String call) {
    String use = "{'type':'tool_use','id':'%1$s','name':'Read','input':{'of':'%1$s'}}";
    return part(place, call, 1, use.formatted(place.split("<", 2)[0]));
  }

  private static ObjectNode result(String place) {
    String record =
        "{'type':'user','message':{'content':"
            + "[{'type':'tool_result','tool_use_id':'%1$s','content':'%1$s'}]}}";
    return at(place, record.formatted(place.split("<", 2)[1]));
  }

  private static ObjectNode boundary(String logicalParent, String metadata) {
    return at("b", "{'type':'system','subtype':'compact_boundary','content':'Compacted'}")
        .put("logicalParentUuid", logicalParent)
        .set("compactMetadata", json(metadata));
  }
}
