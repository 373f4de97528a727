package dev.sessioncontrol.kimi;

import static dev.sessioncontrol.kimi.FakeKimi.answer;
import static dev.sessioncontrol.kimi.FakeKimi.line;
import static dev.sessioncontrol.kimi.FakeKimi.message;
import static dev.sessioncontrol.kimi.FakeKimi.prompt;
import static dev.sessioncontrol.kimi.FakeKimi.undo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import dev.sessioncontrol.testkit.fixtures.Links;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KimiDoorTest extends OnFakeKimi {
  @Test
  void aFailureThatComesAsHttp200IsARefusalWithoutTheToken() throws IOException {
    SessionRef ref = kimi.create("title");
    kimi.answers.put(
        "profile", "{'code':40401,'msg':'no such session for " + FakeKimi.TOKEN + "'}");
    kimi.answers.put(
        "archive", "{'code':0,'data':{'results':[{'ok':false,'error':{'message':'disk full'}}]}}");

    assertThat(failure(Reason.DOOR_FAILED, () -> control.rename(ref, "new")))
        .returns(Effect.NONE, SessionControlException::effect)
        .hasMessageContaining("no such session for ***");
    assertThat(failure(Reason.DOOR_FAILED, () -> control.archive(ref)))
        .hasMessageContaining("disk full");
    kimi.answers.put("archive", "{'code':0}");
    failure(Reason.NOT_VERIFIED, () -> control.archive(ref));
  }

  @Test
  void aServerIsClosedToOthersAndEndsWithItsBatch() throws IOException {
    List<SessionMutation> both =
        List.of(SessionMutation.of(kimi.create("one")), SessionMutation.of(kimi.create("two")));

    control.mutateAll(SessionVerb.ARCHIVE, both).forEach(BatchResult::orElseThrow);

    assertThat(kimi.program().runs()).hasSize(1);
    assertThat(kimi.program().processes()).isEmpty();
    FakeRun run = kimi.program().runs().get(0);
    assertThat(run.arguments()).containsSequence("--host", "127.0.0.1").contains("--no-open");
    assertThat(run.environment())
        .doesNotContainKey("KIMI_CODE_PASSWORD")
        .containsEntry("KIMI_CODE_MODEL_CATALOG_REFRESH_ON_START", "0");
  }

  @Test
  void aTurnWithNoEndIsBusyOnlyWhileItsProgramRuns() throws IOException {
    SessionRef ref = kimi.create("title");
    kimi.startUsing(ref);
    failure(Reason.IN_USE, () -> control.delete(ref));
    failure(Reason.IN_USE, () -> control.rename(ref, "new"));

    for (String last :
        List.of(
            "{'type':'turn.ended'}", "{'type':'forked'}", "{'type':'turn.prompt','time':1000}")) {
      kimi.startUsing(ref);
      kimi.append(ref, line(last));
      assertThat(control.plan(SessionVerb.DELETE, SessionMutation.of(ref)).activity())
          .as(last)
          .isEqualTo(Activity.UNKNOWN);
    }
  }

  @Test
  void aDeleteNamesWhatStaysAndAFolderThatWasMadeAgainIsNotTakenForGone() throws IOException {
    SessionRef ref = kimi.create("title");
    Path events = kimi.home.resolve("server/events/" + ref.id() + ".jsonl");
    Files.createDirectories(events.getParent());
    Files.writeString(events, "{}");

    SessionMutationOutcome outcome =
        control.mutate(SessionVerb.DELETE, SessionMutation.builder(ref).keepBackup(true).build());
    assertThat(outcome.notices().toString())
        .contains("query-store", events.toString())
        .doesNotContain("search-index");

    Files.createDirectories(kimi.log(ref).getParent());
    Files.writeString(kimi.log(ref), prompt("later"));
    assertThat(failure(Reason.NO_DOOR, () -> control.delete(ref)))
        .hasMessageContaining(kimi.folder(ref).toString());
    failure(Reason.BLOCKED, () -> control.restore(outcome.backup().orElseThrow()));
    assertThat(kimi.log(ref)).hasContent(prompt("later"));
  }

  @Test
  void aCutUndoesTurnsAndNotPrompts() throws IOException {
    SessionRef ref =
        kimi.createWith(
            prompt("one"),
            answer("1"),
            line("{'type':'context.apply_compaction','summary':'sum'}"),
            prompt("two"),
            answer("2"),
            prompt("three"),
            answer("3"),
            message("{'kind':'user','inTurn':true}", "steer"),
            answer("4"),
            prompt("undone"),
            undo(1));

    failure(Reason.BAD_ARGUMENT, () -> fork(ref, 6));
    assertThat(shown(fork(ref, 4)))
        .containsExactly("USER one", "ASSISTANT 1", "COMPACTION sum", "USER two", "ASSISTANT 2");
    assertThat(kimi.requests).hasSize(2).last().asString().endsWith(":undo {\"count\":1}");
    kimi.append(ref, line("{'type':'context.apply_compaction','summary':'later'}"));
    failure(Reason.BAD_ARGUMENT, () -> fork(ref, 4));
  }

  @Test
  void aCutThatFailsNamesTheForkAndNeverReachesTheSource() throws IOException {
    SessionRef ref = kimi.createWith(prompt("one"), answer("1"), prompt("two"), answer("2"));
    kimi.answers.put("undo", "{'code':40911,'msg':'nothing to undo'}");
    assertThat(failure(Reason.NOT_VERIFIED, () -> fork(ref, 2)))
        .returns(Effect.PARTIAL, SessionControlException::effect)
        .hasMessageContaining("was created");

    kimi.requests.clear();
    kimi.answers.put("fork", "{'code':0,'data':{'id':'" + ref.id() + "'}}");
    failure(Reason.DOOR_FAILED, () -> fork(ref, 2));
    assertThat(kimi.requests).hasSize(1);
  }

  @Test
  void thePredecessorOfTheSameNameIsNotRun() throws IOException {
    SessionRef ref = kimi.create("title");
    kimi.program().setVersion("kimi, version 1.44.0");

    failure(Reason.TOO_OLD, () -> control.delete(ref));
    assertThat(kimi.program().runs()).isEmpty();
  }

  private SessionRef fork(SessionRef ref, int upTo) {
    return control.mutate(SessionVerb.FORK, SessionMutation.builder(ref).upTo(upTo).build()).ref();
  }

  @Test
  void theDeleteOfALinkedFolderNamesWhatStays(@TempDir Path disk) throws IOException {
    SessionRef ref = kimi.create("title");
    Path folder = kimi.folder(ref);
    Path elsewhere = Files.move(folder, disk.resolve("moved")).toRealPath();
    Links.create(folder, elsewhere);

    assertThat(control.plan(SessionVerb.DELETE, SessionMutation.of(ref)).notices())
        .filteredOn(notice -> notice.code().equals(Notice.COPY_REMAINS))
        .anyMatch(notice -> notice.message().contains(elsewhere.toString()));
  }
}
