package dev.sessioncontrol.goose;

import static dev.sessioncontrol.goose.FakeGoose.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GooseEntriesTest {
  private static final String HIDDEN = "{'userVisible':false}";
  private static final String USER_ONLY = "{'userVisible':true,'agentVisible':false}";
  private static final String NOTE =
      "Your context was compacted. The previous message contains a summary.";

  @AutoClose private FakeGoose goose;
  private SessionRef ref;

  @BeforeEach
  void addSession(@TempDir Path folder) throws IOException {
    goose = new FakeGoose(folder);
    ref = goose.create("first");
  }

  @Test
  void eachPartOfAnAnswerHasItsKindAndTheLastHasTheTokens() {
    add(
        "assistant",
        """
        [{'type':'thinking','thinking':'hm'},{'type':'redactedThinking','data':'x'},
         {'type':'reasoning','text':'so'},{'type':'text','text':'look'},
         {'type':'frontendToolRequest','id':'a','toolCall':{'status':'error','error':'no JSON'}},
         {'type':'toolRequest','id':'b','toolCall':{'value':{'name':'shell','arguments':{'c':1}}}}]
        """,
        """
        {'inference':{'requestedModel':'auto','resolvedModel':'m'},
         'usage':{'inputTokens':110,'outputTokens':25,'cacheReadTokens':10,'cacheWriteTokens':30}}
        """);

    List<SessionEntry> entries = entries();

    assertThat(Conversations.shown(entries))
        .containsExactly(
            "reasoning: hm\nso",
            "assistant: look",
            "tool_call: no JSON",
            "tool_call shell: {\"c\":1}");
    assertThat(entries).map(SessionEntry::model).containsOnly(Optional.of("m"));
    assertThat(entries)
        .filteredOn(entry -> entry.tokens().isPresent())
        .containsExactly(entries.get(3));
    assertThat(entries.get(3).tokens()).contains(TokenCounts.of(70L, 25L, 10L, 30L));
    assertThat(entries.get(3).callId()).contains("b");
  }

  @Test
  void aResultIsWhatTheModelWasGivenInEitherFormat() {
    add(
        "user",
        """
        [{'type':'toolResponse','id':'a','toolResult':{'value':[
           {'type':'text','text':'for the model','annotations':{'audience':['assistant']}},
           {'type':'text','text':'for the user','annotations':{'audience':['user']}}]}},
         {'type':'toolResponse','id':'b','toolResult':{'status':'error','error':'it failed'}},
         {'type':'toolResponse','id':'c','toolResult':{'value':{'content':[
           {'type':'resource','resource':{'text':'a file'}},{'type':'image','data':'AA'}]}}}]
        """,
        null);

    assertThat(shown())
        .containsExactly(
            "tool_result: for the model",
            "tool_result: it failed",
            "tool_result: a file",
            "context: [image]");
  }

  @Test
  void whatGooseWroteOrKeepsFromTheUserIsContext() {
    add("user", text("<turn-context/>"), "{'userVisible':false,'turnContext':true}");
    add(
        "user",
        """
        [{'type':'text','text':'Subagent ID: 20260301_2\\n\\nthe task'},{'type':'document','data':'AA'},
         {'type':'text','text':'aside','annotations':{'audience':['assistant']}}]
        """,
        null);
    add(
        "assistant",
        """
        [{'type':'error','message':'no credit'},{'type':'systemNotification','msg':'wait'},
         {'type':'toolConfirmationRequest','id':'a'},
         {'type':'actionRequired','data':{'actionType':'toolConfirmation','id':'a'}},
         {'type':'actionRequired','data':{'actionType':'elicitation','message':'which?'}},
         {'type':'text','text':'Ran into this error: 500'}]
        """,
        null);
    add("user", text("/compact"), USER_ONLY);
    add("assistant", text("Compaction complete"), USER_ONLY);

    assertThat(shown())
        .containsExactly(
            "context: <turn-context/>",
            "context: Subagent ID: 20260301_2",
            "user: the task",
            "context: [document]\naside",
            "context: no credit\nwait\nwhich?\nRan into this error: 500",
            "user: /compact",
            "context: Compaction complete");
  }

  @Test
  void aPromptThatAnOlderReleaseMovesBehindTheSummaryComesOnce() {
    add("user", text("next"), HIDDEN);
    add("user", text("gist"), HIDDEN);
    add("assistant", text(NOTE), HIDDEN);
    add("user", text("next"), null);

    assertThat(shown()).containsExactly("compaction: gist", "context: " + NOTE, "user: next");
  }

  @Test
  void whatACompactionInTheMiddleOfATurnStoresAgainComesOnce() {
    String note = NOTE + " Continue calling tools.";
    add("user", text("gist"), HIDDEN);
    add("assistant", text(note), HIDDEN);
    add("user", text("prompt"), null);
    add("user", text("more"), HIDDEN);
    add("assistant", text(note), HIDDEN);
    add("user", text("prompt"), HIDDEN);
    add("user", text("<turn-context/>"), "{'userVisible':false,'turnContext':true}");

    assertThat(shown())
        .containsExactly(
            "compaction: gist", "context: " + note, "compaction: more", "context: " + note);
  }

  @Test
  void aNewPromptAfterACompactionThatStoredNoCopyIsKept() {
    String note = NOTE + " Continue calling tools.";
    add("user", text("gist"), HIDDEN);
    add("assistant", text(note), HIDDEN);
    add("user", text("something else"), null);

    assertThat(shown())
        .containsExactly("compaction: gist", "context: " + note, "user: something else");
  }

  @Test
  void damageAndUnknownTypesAreNamedAndTheRestIsRead() {
    add("user", "[{'type':'te", null);
    add("assistant", "[{'type':'hologram'},{'type':'text','text':'ok'}]", "not JSON");
    add("referee", text("foul"), null);

    assertThat(entries())
        .map(entry -> entry.notice().map(Object::toString).orElse(entry.text()))
        .satisfiesExactly(
            first -> assertThat(first).contains("message 2", "damaged"),
            second -> assertThat(second).contains("hologram"),
            third -> assertThat(third).isEqualTo("ok"),
            fourth -> assertThat(fourth).contains("referee"));
  }

  @Test
  void messagesComeInTheOrderOfTheirTimesWhereGooseHasAnIndexForThat() {
    goose.message(ref.id(), "user", 3, text("c"), null);
    goose.message(ref.id(), "user", 2, text("a"), null);
    goose.message(ref.id(), "user", 2, text("b"), null);
    assertThat(shown()).containsExactly("user: c", "user: a", "user: b");

    goose.sql(
        "CREATE INDEX idx_messages_session_created ON messages(session_id, created_timestamp, id)");
    assertThat(shown()).containsExactly("user: a", "user: b", "user: c");
  }

  /** Takes JSON that may have single quotes. */
  private void add(String role, String parts, @Nullable String metadata) {
    goose.message(
        ref.id(),
        role,
        2,
        parts.replace('\'', '"'),
        metadata == null ? null : metadata.replace('\'', '"'));
  }

  /** Returns the entries after the session's first prompt. */
  private List<SessionEntry> entries() {
    List<SessionEntry> all = Conversations.read(goose.adapter(), goose.environment, ref);
    assertThat(all.get(0).text()).isEqualTo("prompt");
    return all.subList(1, all.size());
  }

  private List<String> shown() {
    return Conversations.shown(entries());
  }
}
