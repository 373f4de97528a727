package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** What both versions of the real OpenCode must do with a restore, a fork and a hand-over. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class OpenCodeCopies {
  private static final String LONG = "long 日本 ".repeat(10_000) + "end";

  private final InMemoryHarness other = InMemoryHarness.of(HarnessId.of("other"));
  RealOpenCode openCode;

  /** The one with no server given. */
  SessionControl stored;

  SessionControl served;

  /** The session with a rich history, and an undo that waits. */
  SessionRef main;

  /** Returns the session and its messages as OpenCode shows them, as far as they are to return. */
  abstract List<JsonNode> ownView(SessionRef session) throws Exception;

  void open() throws Exception {
    stored = openCode.lab.control().adapters(openCode.adapter(), other).build();
    served = openCode.through(openCode.server()).adapters(openCode.adapter(), other).build();
  }

  @AfterAll
  void stop() {
    stored.close();
    served.close();
    openCode.close();
  }

  static SessionBackup trash(SessionControl control, SessionRef session) {
    return control
        .mutate(SessionVerb.DELETE, SessionMutation.builder(session).keepBackup(true).build())
        .backup()
        .orElseThrow();
  }

  List<String> messages(SessionRef session) {
    try (Stream<SessionEntry> entries = stored.entries(session)) {
      return entries.filter(entry -> entry.kind().isMessage()).map(SessionEntry::text).toList();
    }
  }

  /** Returns the session, and then its children. */
  List<SessionRef> family(SessionRef session) {
    SessionQuery all = SessionQuery.builder().state(SessionQuery.State.ALL).children(true).build();
    return Stream.concat(
            Stream.of(session),
            stored.list(all).sessions().stream()
                .filter(row -> row.parent().equals(Optional.of(session)))
                .map(SessionRow::ref))
        .toList();
  }

  /** Sends a turn, and returns the texts of the messages that the model is given. */
  List<String> carryOn(SessionRef session) throws Exception {
    openCode.model.requests.clear();
    openCode.addTurn(session, "carry on", "gladly");
    assertThat(messages(session)).endsWith("carry on", "gladly");
    return openCode
        .model
        .requests
        .get(0)
        .path("messages")
        .valueStream()
        .map(
            message ->
                message.path("content").isTextual()
                    ? message.path("content").asText()
                    : String.join("\n", message.path("content").findValuesAsText("text")))
        .toList();
  }

  @Test
  @Order(1)
  void aForkEndsAtItsCutOrAtTheUndoAndCarriesOn() throws Exception {
    List<String> all = messages(main);
    openCode.model.requests.clear();

    SessionMutationOutcome whole = stored.fork(main);
    SessionMutation.Builder fork = SessionMutation.builder(main).title("cut é");
    int cut = all.indexOf("delegate it");
    SessionRef early = served.mutate(SessionVerb.FORK, fork.upTo(cut).build()).ref();
    int beforeOverflow = all.indexOf("fail") + 1;
    SessionRef later = stored.mutate(SessionVerb.FORK, fork.upTo(beforeOverflow).build()).ref();
    Lab.failure(
        Reason.BAD_ARGUMENT,
        Effect.NONE,
        () -> stored.mutate(SessionVerb.FORK, fork.upTo(1).build()));

    assertThat(openCode.model.requests).isEmpty();
    assertThat(messages(whole.ref())).isEqualTo(all).doesNotContain("undone for now");
    assertThat(messages(early)).isEqualTo(all.subList(0, cut));
    assertThat(messages(later)).isEqualTo(all.subList(0, beforeOverflow));
    assertThat(stored.find(early).flatMap(SessionRow::title)).contains("cut é");
    assertThat(Lab.messages(whole.notices(), Notice.NOT_COPIED))
        .singleElement()
        .asString()
        .contains("subagents");
    assertThat(String.join("\n", carryOn(early)))
        .containsSubsequence(
            "look around 日本", "I will look", OpenCodeHistory.LONG_OUTPUT, "carry on")
        .doesNotContain("delegate it");
  }

  @Test
  @Order(2)
  void aRichHistoryComesBackWithItsChildrenAndCarriesOn() throws Exception {
    Files.delete(openCode.pins());
    stored.archive(main);
    List<SessionRef> family = family(main);
    List<List<JsonNode>> before = ownViews(family);
    assertThat(family).hasSizeGreaterThan(1);
    openCode.model.requests.clear();

    for (SessionControl control : List.of(stored, served)) {
      SessionBackup backup = trash(control, main);
      assertThat(family).allMatch(session -> stored.find(session).isEmpty());
      assertThat(control.restore(backup).changed()).isTrue();
      assertThat(ownViews(family)).isEqualTo(before);
    }

    assertThat(openCode.model.requests).isEmpty();
    assertThat(stored.find(main).orElseThrow())
        .returns(true, SessionRow::archived)
        .returns(Optional.of("renamed"), SessionRow::title);
    assertThat(String.join("\n", carryOn(main)))
        .containsSubsequence("the summary", "instead", "carry on")
        .doesNotContain("undone for now");
  }

  @Test
  void aRepeatAddsTheChildThatIsMissing() throws Exception {
    SessionBackup backup = stored.backup(main);
    SessionRef child = family(main).get(1);
    List<JsonNode> before = ownView(child);
    String parent = openCode.fingerprint(main);
    served.delete(child);

    assertThat(stored.restore(backup).changed()).isTrue();

    assertThat(ownView(child)).isEqualTo(before);
    assertThat(openCode.fingerprint(main)).isEqualTo(parent);
  }

  @Test
  void awkwardMessagesAreHandedOverAsTextAndCarryOn() throws Exception {
    List<String> texts =
        List.of(
            "an answer first",
            "/help !`id` @notes.txt",
            "<b>\"é\"\\ 😀",
            LONG,
            "ok",
            "a prompt last");
    SessionRef source = other.add("from afar");
    for (int i = 0; i < texts.size(); i++) {
      SessionEntry.Kind kind = i % 2 == 0 ? SessionEntry.Kind.ASSISTANT : SessionEntry.Kind.USER;
      // Times that fall, from the future.
      Instant time = Instant.now().plusSeconds(3600L * (3 - i));
      other.addEntry(source, SessionEntry.builder(kind, texts.get(i)).time(time).build());
    }
    SessionMutation.Builder handOver =
        SessionMutation.builder(source).to(openCode.harness).cwd(openCode.lab.project);
    openCode.model.requests.clear();

    SessionRef whole = stored.mutate(SessionVerb.FORK, handOver.build()).ref();
    SessionRef cut = served.mutate(SessionVerb.FORK, handOver.upTo(3).title("cut").build()).ref();

    assertThat(openCode.model.requests).isEmpty();
    assertThat(messages(cut)).isEqualTo(texts.subList(0, 3));
    assertThat(stored.find(whole).flatMap(SessionRow::title)).contains("from afar");
    assertThat(stored.archive(whole).changed()).as("a prompt last is no running turn").isTrue();
    assertThat(String.join("\n", carryOn(whole))).containsSubsequence(texts).endsWith("carry on");
  }

  private List<List<JsonNode>> ownViews(List<SessionRef> sessions) throws Exception {
    List<List<JsonNode>> views = new ArrayList<>();
    for (SessionRef session : sessions) {
      views.add(ownView(session));
    }
    return views;
  }
}
