package dev.sessioncontrol.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.MalformedJson;
import dev.sessioncontrol.json.internal.RequestJson;
import dev.sessioncontrol.json.internal.ValueReader;
import dev.sessioncontrol.json.internal.ValueWriter;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is written reads back as an equal value. */
class RoundTripTest {
  private static final SessionRef REF = SessionRef.of(HarnessId.HERMES, "a", "work");
  private static final SessionRef BESIDE = SessionRef.of(HarnessId.HERMES, "b", "work");
  private static final SessionRef ELSEWHERE = SessionRef.of(HarnessId.HERMES, "b");
  private static final SessionDoor DOOR =
      SessionDoor.of(SessionDoor.Kind.HTTP, SessionDoor.Need.ENDPOINT, SessionDoor.Need.PROGRAM);
  private static final List<Notice> NOTICES = List.of(Notice.of("new_code", "Mind."));
  private static final SessionRow ROW =
      SessionRow.builder(REF, Instant.ofEpochSecond(1, 123456789))
          .title("é 😀 \"q\"")
          .cwd("C:\\a\n\ud800")
          .createdAt(Instant.EPOCH)
          .archived(true)
          .pinned(true)
          .sizeBytes(1L << 40)
          .model("m")
          .surface("s")
          .worker(ELSEWHERE)
          .build();

  private static JsonObject sent(Object value) {
    byte[] json =
        value instanceof String text
            ? JsonValues.escape(Pattern.compile("\\p{Cs}"), text).getBytes(UTF_8)
            : JsonValues.frame(value);
    return JsonObject.of(JsonValues.parse(json), "it");
  }

  private static SessionPlan plan(SessionRef blocker) {
    return SessionPlan.builder(HarnessId.HERMES, SessionVerb.RESET, SessionDoor.live("/reset"))
        .row(ROW)
        .incarnation("7")
        .wouldRun("x")
        .affected(List.of(ROW))
        .blockers(List.of(blocker))
        .activity(Activity.BUSY)
        .useMark("m")
        .notices(NOTICES)
        .reversible(true)
        .build();
  }

  @Test
  void othersKeepTheirProfileWhetherOrNotItIsTheSame() {
    for (SessionRef other : List.of(BESIDE, ELSEWHERE)) {
      SessionPage page =
          SessionPage.builder()
              .sessions(List.of(ROW.toBuilder().parent(other).build()))
              .nextCursor("c")
              .problems(
                  List.of(
                      SessionProblem.of(HarnessId.PI, "One."),
                      SessionProblem.failed(HarnessId.PI, Reason.TIMED_OUT, "All.")))
              .build();
      SessionMutationOutcome outcome =
          SessionMutationOutcome.builder(
                  SessionVerb.ARCHIVE, REF, DOOR, Proof.of(Proof.Source.HARNESS, "seen"))
              .ran("x")
              .row(ROW)
              .affected(List.of(other))
              .backup(SessionBackup.of("b", "/b.zip", 1L << 40, Instant.EPOCH, ROW))
              .notices(NOTICES)
              .build();

      assertThat(ValueReader.page(sent(SessionJson.write(page)))).isEqualTo(page);
      assertThat(ValueReader.outcome(sent(SessionJson.write(outcome)))).isEqualTo(outcome);
      assertThat(ValueReader.plan(sent(SessionJson.write(plan(other))))).isEqualTo(plan(other));
    }
  }

  @Test
  void aHarness() {
    HarnessInfo.Builder builder =
        HarnessInfo.builder(HarnessId.HERMES).program("/p").version("1").store("/s");
    Stream.of(SessionVerb.values()).forEach(verb -> builder.doors(verb, List.of(DOOR)));
    HarnessInfo harness =
        builder
            .closed(SessionVerb.NEW, "No.")
            .closedWhenArchived(SessionVerb.RENAME, "Unarchive it.")
            .notices(NOTICES)
            .build();

    assertThat(ValueReader.harness(sent(SessionJson.write(harness)))).isEqualTo(harness);
    assertThat(ValueReader.harness(sent(ValueWriter.harnessForAnyClient(harness))))
        .isEqualTo(harness);
    assertThat(sent(SessionJson.write(harness)).objects("verbs", verb -> verb.text("verb")))
        .contains("fork", "restore");
    assertThat(
            sent(ValueWriter.harnessForAnyClient(harness))
                .objects("verbs", verb -> verb.text("verb")))
        .containsExactly("new", "reset", "archive", "delete", "unarchive", "rename");
  }

  @Test
  void aTranscriptOfTheLargestSizeAndAResumeCommand() {
    TranscriptPage page =
        TranscriptPage.of(
            List.of(
                TranscriptMessage.of(
                    TranscriptMessage.Role.USER, "x".repeat(TranscriptPage.MAX_BYTES), null)),
            "c");
    ResumeCommand command =
        ResumeCommand.builder("/p")
            .arguments(List.of("a"))
            .environment(Map.of("A", "b"))
            .notices(NOTICES)
            .build();

    assertThat(ValueReader.transcript(sent(SessionJson.write(page)))).isEqualTo(page);
    assertThat(ValueReader.resumeCommand(sent(SessionJson.write(command)))).isEqualTo(command);
  }

  @Test
  void requests(@TempDir Path folder) {
    SessionQuery query =
        SessionQuery.builder()
            .harnesses(HarnessId.PI)
            .profile("p")
            .cwd(folder)
            .under(folder.getParent())
            .search("s")
            .state(SessionQuery.State.ALL)
            .children(true)
            .updatedBefore(Instant.EPOCH)
            .updatedAfter(Instant.EPOCH.minusSeconds(1))
            .missingCwd(true)
            .limit(3)
            .cursor("c")
            .build();
    assertThat(RequestJson.query(sent(RequestJson.params(query)))).isEqualTo(query);

    for (Credentials credentials : List.of(Credentials.bearer("t"), Credentials.basic("u", "p"))) {
      SessionMutation mutation =
          SessionMutation.builder(REF)
              .surface("s")
              .cwd(folder)
              .title("t")
              .baseUrl(URI.create("http://127.0.0.1:1"))
              .credentials(credentials)
              .home(HarnessId.CLAUDE_CODE, folder)
              .keepBackup(true)
              .backupId("b")
              .to(HarnessId.CODEX)
              .upTo(2)
              .whenBusy(WhenBusy.STOP)
              .timeout(Duration.ofMillis(1500))
              .expecting(plan(BESIDE))
              .onlyIfUnused(credentials.username().isEmpty())
              .build();
      JsonObject params = sent(RequestJson.params(mutation, connection -> ""));

      assertThat(RequestJson.mutation(params, name -> null)).isEqualTo(mutation);
      params.refuseOtherKeys();
    }
  }

  @Test
  void aPlainMutationHasNoKeyThatTheFirstReleaseRefuses() {
    assertThat(RequestJson.params(SessionMutation.of(REF), connection -> ""))
        .containsOnlyKeys("harness", "session", "profile", "when_busy");
  }

  @Test
  void whatIsNotOneValueIsRefusedWithoutBeingRepeated() {
    Map.of(
            "{\"bearer\": secret}", "it is not JSON (line 1",
            "{\"a\":1,\"a\":2}", "'a' is given twice",
            "{} {}", "more follows",
            "[1,", "it is not JSON",
            "1e99999999999", "it is not JSON",
            " ", "it is empty")
        .forEach(
            (json, cause) ->
                assertThatThrownBy(() -> JsonValues.parse(json.getBytes(UTF_8)))
                    .isInstanceOf(MalformedJson.class)
                    .hasMessageStartingWith(cause)
                    .hasMessageNotContaining("secret"));
    assertThat(JsonValues.parse(("[".repeat(64) + "]".repeat(64)).getBytes(UTF_8))).isNotNull();
    assertThatThrownBy(() -> JsonValues.parse("[".repeat(65).getBytes(UTF_8)))
        .hasMessageStartingWith("it is nested more than 64 deep");
  }

  @Test
  void aWholeNumberMayHaveAPoint() {
    JsonObject json = sent("{\"a\":5.0,\"b\":5.5,\"c\":1e999999999}");

    assertThat(json.integer("a")).isEqualTo(5);
    assertThatThrownBy(() -> json.integer("b")).hasMessage("b must be an integer");
    assertThatThrownBy(() -> json.integer("c")).hasMessage("c must be an integer");
  }

  @Test
  void storedJsonIsWrittenAsItWasRead() {
    String stored =
        "[".repeat(999) + "{\"a\":1.50,\"b\":2.0,\"c\":\"\u009b\",\"d\":null}" + "]".repeat(999);
    Object value = JsonValues.parseStored(stored);

    assertThat(JsonValues.write(List.of(new JsonValues.LeastEscaped(value), "\u009b")))
        .isEqualTo("[" + stored + ",\"\\u009B\"]");
    assertThat(JsonValues.write(JsonValues.copy(value))).isEqualTo(JsonValues.write(value));
    assertThat(JsonValues.parseStored("{")).isNull();
  }

  @Test
  void aCopyKeepsItsItemsAndRefusesWhatIsNotJson() {
    List<Object> items = new ArrayList<>(List.of("a"));
    Object copy = JsonValues.copy(Map.of("items", items));
    items.add(items);

    assertThat(JsonValues.write(copy)).isEqualTo("{\"items\":[\"a\"]}");
    assertThatThrownBy(() -> JsonValues.copy(items)).hasMessageContaining("not a JSON value");
    assertThatThrownBy(() -> JsonValues.copy(List.of(Instant.EPOCH)))
        .hasMessageContaining("Instant");
  }
}
