package dev.sessioncontrol.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.ValueReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a later release adds to a reply does not cost this one the rest of it. */
class LaterWriterTest {
  private static JsonObject json(String singleQuoted) {
    return JsonObject.of(
        JsonValues.parse(singleQuoted.replace('\'', '"').getBytes(UTF_8)), "the reply");
  }

  @Test
  void unknownVerbsDoorsAndNeedsArePassedOver() {
    HarnessInfo info =
        ValueReader.harness(
            json(
                """
                {'harness':'codex','verbs':[
                  {'verb':'teleport','door_details':[{'door':'CLI'}]},
                  {'verb':'delete','door_details':[{'door':'PIGEON'},{'door':'CLI','door_needs':['LOFT','PROGRAM']}]},
                  {'verb':'rename','door_details':[{'door':'PIGEON'}]}]}
                """));

    assertThat(info.doors(SessionVerb.DELETE))
        .containsExactly(SessionDoor.of(SessionDoor.Kind.CLI, SessionDoor.Need.PROGRAM));
    assertThat(info.doors(SessionVerb.RENAME))
        .containsExactly(SessionDoor.of(SessionDoor.Kind.RPC));
  }

  @ParameterizedTest
  @CsvSource({
    "unsupported, NO_DOOR",
    "invalid, BAD_ARGUMENT",
    "failed, DOOR_FAILED",
    "odd, DOOR_FAILED"
  })
  void anUnknownReasonGoesByItsKindAndAnUnknownEffectIsUnknown(String kind, Reason reason) {
    SessionControlException error =
        ValueReader.error(
            json(
                "{'kind':'"
                    + kind
                    + "','reason':'NEW','effect':'NEW','message':'Why.','notices':[{'code':'new','message':'Mind.'}]}"));

    assertThat(error)
        .hasMessage("Why.")
        .returns(reason, SessionControlException::reason)
        .returns(Effect.UNKNOWN, SessionControlException::effect);
    assertThat(error.notices()).containsExactly(Notice.of("new", "Mind."));
  }

  @Test
  void aProblemWithAnUnknownReasonIsStillAFailure() {
    assertThat(
            ValueReader.page(
                    json(
                        "{'sessions':[],'problems':[{'harness':'pi','message':'Why.','reason':'NEW'}]}"))
                .problems())
        .containsExactly(SessionProblem.failed(HarnessId.PI, Reason.STORE_UNREADABLE, "Why."));
  }

  @Test
  void aProvenChangeIsNotLostToAnUnknownDoorOrSource() {
    SessionMutationOutcome outcome =
        ValueReader.outcome(
            json(
                "{'harness':'pi','session':'a','verb':'delete','door':'PIGEON','ran':'x','changed':true,'proof':{'source':'NEW','evidence':'gone'},'warnings':['Mind.']}"));

    assertThat(outcome.proof()).isEqualTo(Proof.of(Proof.Source.HARNESS, "gone"));
    assertThat(outcome.notices()).containsExactly(Notice.of(Notice.OTHER, "Mind."));
  }

  @Test
  void anUnknownActivityIsNotTakenForIdle() {
    assertThat(
            ValueReader.plan(
                    json(
                        "{'harness':'pi','verb':'delete','door':'CLI','incarnation':'','would_run':'x','changes':true,'affected_rows':[],'activity':'NEW','reversible':false}"))
                .activity())
        .isEqualTo(Activity.UNKNOWN);
  }

  @Test
  void aMessageOfAnUnknownRoleIsPassedOver() {
    assertThat(
            ValueReader.transcript(
                    json("{'messages':[{'role':'new'},{'role':'user','text':'hi'}]}"))
                .messages())
        .extracting(TranscriptMessage::text)
        .containsExactly("hi");
  }
}
