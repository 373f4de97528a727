package dev.sessioncontrol.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The wire format, key by key. */
class SessionJsonTest {
  private static final SessionRef REF = SessionRef.of(HarnessId.CODEX, "a");
  private static final SessionRef CHILD = SessionRef.of(HarnessId.CODEX, "b");
  private static final SessionRow BARE = SessionRow.builder(REF, Instant.EPOCH).build();
  private static final String BARE_JSON =
      "{'harness':'codex','id':'a','updated_at':'1970-01-01T00:00:00Z','archived':false}";
  private static final SessionDoor CLI = SessionDoor.of(SessionDoor.Kind.CLI);

  private static void assertJson(String actual, String expectedWithSingleQuotes) {
    assertThat(actual).isEqualTo(expectedWithSingleQuotes.replace('\'', '"'));
  }

  @Test
  void aRowWithEverything() {
    SessionRow row =
        SessionRow.builder(
                SessionRef.of(HarnessId.ORCHESTRATOR, "x", "work"), Instant.ofEpochMilli(1500))
            .title("é 日本")
            .cwd("/a\u009b\u007f\u2028\n")
            .createdAt(Instant.EPOCH)
            .archived(true)
            .parent(REF)
            .pinned(false)
            .sizeBytes(7L)
            .model("m")
            .surface("s")
            .worker(CHILD)
            .build();

    assertJson(
        SessionJson.write(row),
        "{'harness':'orchestrator','id':'x','profile':'work','title':'é"
            + " 日本','cwd':'/a\\u009B\\u007F\\u2028\\n"
            + "','created_at':'1970-01-01T00:00:00Z',"
            + "'updated_at':'1970-01-01T00:00:01.500Z','archived':true,'parent_id':'a','parent_ref':{'harness':'codex','id':'a'},'pinned':false,'size_bytes':7,'model':'m','surface':'s',"
            + "'worker':{'harness':'codex','id':'b'}}");
  }

  @Test
  void aPage() {
    List<SessionProblem> problems =
        List.of(
            SessionProblem.of(HarnessId.PI, "One file."),
            SessionProblem.failed(HarnessId.GROK, Reason.TIMED_OUT, "Slow."));

    assertJson(SessionJson.write(SessionPage.builder().build()), "{'sessions':[],'problems':[]}");
    assertJson(
        SessionJson.write(
            SessionPage.builder()
                .sessions(List.of(BARE))
                .nextCursor("c")
                .problems(problems)
                .build()),
        "{'sessions':["
            + BARE_JSON
            + "],'next_cursor':'c','problems':[{'harness':'pi','message':'One file.'},"
            + "{'harness':'grok','message':'Slow.','reason':'TIMED_OUT'}]}");
  }

  @Test
  void outcomes() {
    Proof proof = Proof.of(Proof.Source.STORE, "seen");

    assertJson(
        SessionJson.write(
            SessionMutationOutcome.builder(SessionVerb.DELETE, REF, CLI, proof)
                .ran("x")
                .affected(List.of(CHILD))
                .warnings(List.of("w"))
                .build()),
        "{'harness':'codex','verb':'delete','ran':'x','session':'a','deleted':true,'door':'CLI','changed':true,'affected':['b'],"
            + "'proof':{'source':'STORE','evidence':'seen'},'warnings':['w'],'notices':[{'code':'other','message':'w'}]}");
    assertJson(
        SessionJson.write(
            SessionMutationOutcome.builder(SessionVerb.UNARCHIVE, REF, CLI, proof)
                .row(BARE)
                .changed(false)
                .build()),
        "{'harness':'codex','verb':'unarchive','ran':'','session':'a','row':"
            + BARE_JSON
            + ",'archived':false,'door':'CLI','changed':false,"
            + "'affected':[],'proof':{'source':'STORE','evidence':'seen'},'warnings':[],'notices':[]}");
  }

  @Test
  void aPlan() {
    assertJson(
        SessionJson.write(
            SessionPlan.builder(HarnessId.CODEX, SessionVerb.DELETE, CLI)
                .row(BARE)
                .wouldRun("x")
                .affected(List.of(BARE))
                .blockers(List.of(CHILD))
                .build()),
        "{'harness':'codex','verb':'delete','would_run':'x','session':'a','row':"
            + BARE_JSON
            + ",'incarnation':'','door':'CLI','changes':true,"
            + "'affected':['a'],'affected_rows':["
            + BARE_JSON
            + "],'blockers':['b'],'activity':'IDLE','reversible':false,'warnings':[],'notices':[]}");
  }

  @Test
  void aTranscriptPage() {
    List<TranscriptMessage> messages =
        List.of(
            TranscriptMessage.of(TranscriptMessage.Role.ASSISTANT, "b\n", Instant.EPOCH),
            TranscriptMessage.of(TranscriptMessage.Role.USER, "a", null));

    assertJson(
        SessionJson.write(TranscriptPage.of(messages, "c")),
        "{'messages':[{'role':'assistant','text':'b\\n','time':'1970-01-01T00:00:00Z'},"
            + "{'role':'user','text':'a'}],'next_cursor':'c'}");
  }

  @Test
  void aResumeCommand() {
    assertJson(
        SessionJson.write(
            ResumeCommand.builder("/bin/codex")
                .arguments(List.of("resume", "a"))
                .cwd("/p")
                .environment(Map.of("CODEX_HOME", "/h"))
                .build()),
        "{'program':'/bin/codex','arguments':['resume','a'],'cwd':'/p',"
            + "'environment':{'CODEX_HOME':'/h'},"
            + "'shell_line':'cd /p && CODEX_HOME=/h /bin/codex resume a'}");
  }

  @Test
  void errorsNeverCarryTheMutationsCredentials() {
    SessionMutation mutation =
        SessionMutation.builder(REF).credentials(Credentials.bearer("secret")).build();

    assertJson(
        SessionJson.write(
            mutation,
            SessionControlException.builder(Reason.BLOCKED, "No.")
                .effect(Effect.PARTIAL)
                .ran("x")
                .blockers(List.of(CHILD))
                .build()),
        "{'harness':'codex','session':'a','error':{'kind':'failed','reason':'BLOCKED','effect':'PARTIAL','message':'No.','ran':'x','blockers':['b'],'blocker_refs':[{'harness':'codex','id':'b'}]}}");
    assertJson(
        SessionJson.write(SessionControlException.of(Reason.NO_DOOR, "No.")),
        "{'error':{'kind':'unsupported','reason':'NO_DOOR','effect':'NONE','message':'No.'}}");
  }
}
