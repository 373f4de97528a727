package dev.sessioncontrol.qwen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.files.FileTrees;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.testkit.HarnessFixture;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class QwenDoorTest extends OnFakeQwen {
  @Test
  void eachServerNeedsATokenOfItsOwnAndLeavesNothing() throws Exception {
    qwen.environment.put("QWEN_SERVER_TOKEN", "the user's");
    SessionRef ref = qwen.create("a");
    List<String> said = new ArrayList<>();
    for (SessionVerb verb : List.of(SessionVerb.ARCHIVE, SessionVerb.UNARCHIVE)) {
      try (SessionControl own = qwen.open()) {
        said.add(own.mutate(verb, SessionMutation.of(ref)).ran());
      }
    }
    List<FakeRun> runs = qwen.program().runs();
    assertThat(runs.stream().map(run -> run.environment().get("QWEN_SERVER_TOKEN")))
        .hasSize(2)
        .doesNotHaveDuplicates();
    for (FakeRun run : runs) {
      String token = run.environment().get("QWEN_SERVER_TOKEN");
      assertThat(token).hasSizeGreaterThan(31);
      assertThat(run.arguments()).contains("--require-auth", "127.0.0.1");
      assertThat(run.arguments() + " " + said).doesNotContain(token);
      assertThat(Path.of(run.environment().get("QWEN_HOME"))).doesNotExist();
    }
  }

  @Test
  void aServerThatFailsToStartDoesNotGiveItsTokenAway() throws Exception {
    SessionRef ref = qwen.create("a");
    qwen.program()
        .onRun(run -> run.fail(1, "bad token " + run.environment().get("QWEN_SERVER_TOKEN")));
    assertThat(fails(Reason.DOOR_FAILED, () -> control.archive(ref)))
        .hasMessageContaining("bad token ***");
  }

  @Test
  void aServerIsKeptForItsProjectAndReplacedForAnother() throws Exception {
    SessionRef here = qwen.create("here");
    Path other = Files.createDirectory(qwen.work.resolve("b"));
    Path chats = Files.createDirectories(Path.of(qwen.chats.getParent() + "-b", "chats"));
    qwen.append(
        chats.resolve(qwen.unknown().id() + ".jsonl"),
        FakeQwen.message("user", "there").put("cwd", other.toString()));
    control.archive(here);
    control.unarchive(here);
    control.archive(qwen.unknown());
    assertThat(qwen.program().runs())
        .extracting(FakeRun::lastArgument)
        .containsExactly(qwen.work.toString(), other.toString());
    assertThat(qwen.program().runs())
        .map(run -> !run.liveProcesses().isEmpty())
        .containsExactly(false, true);
  }

  @Test
  void whatIsOpenIsNotChangedAndTheRegistersTokenIsNeverShown() throws Exception {
    SessionRef ref = qwen.create("a");
    qwen.startUsing(ref);
    for (Executable change :
        List.<Executable>of(
            () -> control.delete(ref),
            () -> control.archive(ref),
            () -> control.rename(ref, "b"))) {
      assertThat(fails(Reason.IN_USE, change)).hasMessageNotContaining("made-up-token");
    }
    assertThat(qwen.program().runs()).isEmpty();
    qwen.register(ref, Instant.parse("2020-01-01T00:00:00Z"));
    assertThat(control.delete(ref).notices()).extracting(Notice::code).contains(Notice.USE_UNKNOWN);
  }

  @Test
  void aTerminalsNoteCountsOnlyWhileItsProcessRuns() throws Exception {
    SessionRef ref = qwen.create("a");
    Path note = qwen.chats.resolve(ref.id() + ".runtime.json");
    String text = "{\"pid\":" + ProcessHandle.current().pid() + ",\"started_at\":%d.25}";
    Files.writeString(note, text.formatted(Instant.now().getEpochSecond()));
    fails(Reason.IN_USE, () -> control.delete(ref));
    Files.writeString(note, text.formatted(1_600_000_000));
    assertThat(control.delete(ref).changed()).isTrue();
  }

  @Test
  void whatIsOpenedWhileTheDoorStartsIsSpared() throws Exception {
    for (SessionVerb verb : List.of(SessionVerb.DELETE, SessionVerb.ARCHIVE)) {
      SessionRef ref = qwen.create("a");
      qwen.onStart = () -> qwen.startUsing(ref);
      fails(Reason.IN_USE, () -> control.mutate(verb, SessionMutation.of(ref)));
      assertThat(qwen.stored(ref)).isEqualTo(HarnessFixture.Stored.ACTIVE);
    }
  }

  @Test
  void aRenameThatWouldCutOffTheHistoryIsRefused() throws Exception {
    SessionRef unfinished = qwen.create("a");
    Files.writeString(qwen.file(unfinished), "{\"uuid\":\"x\"}", StandardOpenOption.APPEND);
    for (SessionRef ref :
        List.of(
            unfinished,
            qwen.create(FakeQwen.message("user", "x".repeat(70_000))),
            qwen.create(
                FakeQwen.message("user", "a"),
                FakeQwen.json("{'type':'system','subtype':'session_artifact_event'}")))) {
      assertThat(fails(Reason.BLOCKED, () -> control.rename(ref, "b")))
          .hasMessageContaining("/rename");
    }
    fails(Reason.BAD_ARGUMENT, () -> control.rename(qwen.create("a"), "x".repeat(201)));
    assertThat(qwen.program().runs()).isEmpty();
  }

  @Test
  void whatIsArchivedIsNotRenamedForkedOrResumed() throws Exception {
    SessionRef ref = qwen.create("a");
    control.archive(ref);
    fails(Reason.BLOCKED, () -> control.rename(ref, "b"));
    fails(Reason.BLOCKED, () -> control.fork(ref));
    fails(Reason.BLOCKED, () -> control.resumeCommand(ref));
  }

  @Test
  void anIdThatIsBothActiveAndArchivedIsLeftAlone() throws Exception {
    SessionRef ref = qwen.create("a");
    Files.copy(
        qwen.file(ref),
        Files.createDirectory(qwen.chats.resolve("archive")).resolve(ref.id() + ".jsonl"));
    fails(Reason.BLOCKED, () -> control.delete(ref));
    assertThat(page().problems()).hasSize(1);
  }

  @Test
  void aFolderThatIsGoneStopsAnArchiveAndAForkButNoDelete() throws Exception {
    SessionRef ref = qwen.create("a");
    Files.delete(qwen.work);
    fails(Reason.BLOCKED, () -> control.archive(ref));
    fails(Reason.BLOCKED, () -> control.fork(ref));
    assertThat(control.delete(ref).changed()).isTrue();
  }

  @Test
  void whatBeganInAWorktreeIsReachedFromItsRepository() throws Exception {
    SessionRef ref =
        qwen.create(FakeQwen.message("user", "a").put("cwd", qwen.work + "/.qwen/worktrees/x"));
    assertThat(control.resumeCommand(ref).cwd()).contains(qwen.work.toString());
    assertThat(control.delete(ref).changed()).isTrue();
    SessionRef stray = qwen.create(FakeQwen.message("user", "a").put("cwd", "/elsewhere"));
    fails(Reason.NO_DOOR, () -> control.delete(stray));
  }

  @Test
  void aHistoryOfFilesThatOutlivesADeleteIsHalfADelete() throws Exception {
    SessionRef ref = qwen.create("a");
    Files.createDirectories(qwen.home.resolve("file-history").resolve(ref.id()));
    assertThat(assertThrows(SessionControlException.class, () -> control.delete(ref)).effect())
        .isEqualTo(Effect.PARTIAL);
  }

  @Test
  void aForkIsWholeAndMayHaveATitle() throws Exception {
    SessionRef ref = qwen.create("a");
    qwen.addTurn(ref, "more", "fine");
    fails(
        Reason.BAD_ARGUMENT,
        () -> control.mutate(SessionVerb.FORK, SessionMutation.builder(ref).upTo(2).build()));
    SessionRef first = control.fork(ref).ref();
    SessionRef second =
        control.mutate(SessionVerb.FORK, SessionMutation.builder(ref).title("b").build()).ref();
    assertThat(List.of(ref, first, second))
        .doesNotHaveDuplicates()
        .allMatch(each -> entries(each).equals(entries(ref)));
    assertThat(control.find(second).flatMap(SessionRow::title)).contains("b");
    qwen.program().onRun(run -> run.serve(line -> "{\"id\":1,\"result\":{}}"));
    assertThrows(SessionControlException.class, () -> control.fork(ref));
  }

  @Test
  void aRestoreBringsBackEveryFileAndNeverMakesASecondCopy() throws Exception {
    SessionRef ref = qwen.create("a");
    List<Path> folders =
        List.of(
            qwen.chats.resolveSibling("subagents").resolve(ref.id()),
            qwen.home.resolve("file-history").resolve(ref.id()));
    for (Path folder : folders) {
      Files.writeString(Files.createDirectories(folder).resolve("part"), "kept");
    }
    Set<Path> files = StoreFiles.filesBelow(qwen.home).keySet();
    SessionBackup backup = control.backup(ref);
    FileTrees.delete(qwen.home);
    control.restore(backup);
    assertThat(StoreFiles.filesBelow(qwen.home).keySet()).hasSize(4).isEqualTo(files);
    control.archive(ref);
    fails(Reason.BLOCKED, () -> control.restore(backup));
    assertThat(qwen.file(ref)).doesNotExist();
  }

  @Test
  void aRestoreBringsBackItsOwnArtifactsAndNoOthers() throws Exception {
    SessionRef ref =
        qwen.create(
            FakeQwen.message("user", "a"),
            FakeQwen.json(
                "{'type':'system','subtype':'session_artifact_event','systemPayload':{'artifactType':'web_preview_snapshot'}}"));
    String marker = Sha256.of(ref.id());
    Path own = snapshot(marker + "-" + Sha256.of("an operation"));
    Path shared = snapshot(marker, Sha256.of("a fork"));
    Path anothers = snapshot(Sha256.of("a fork"));
    Set<Path> files = StoreFiles.filesBelow(own).keySet();

    SessionBackup backup = control.backup(ref);
    for (Path gone :
        List.of(qwen.file(ref), own, shared.resolve("references/" + marker), anothers)) {
      FileTrees.delete(gone);
    }
    control.restore(backup);

    assertThat(StoreFiles.filesBelow(own).keySet()).hasSize(2).isEqualTo(files);
    assertThat(StoreFiles.filesBelow(shared)).hasSize(3);
    assertThat(anothers).doesNotExist();
  }

  private Path snapshot(String... markers) throws Exception {
    Path folder = qwen.home.resolve("artifacts/snapshots/" + UUID.randomUUID());
    for (String marker : markers) {
      Files.createFile(Files.createDirectories(folder.resolve("references")).resolve(marker));
    }
    Files.writeString(folder.resolve("index.html"), "a page");
    return folder;
  }
}
