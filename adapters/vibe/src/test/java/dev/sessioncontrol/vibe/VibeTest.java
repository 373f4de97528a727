package dev.sessioncontrol.vibe;

import static dev.sessioncontrol.vibe.FakeVibe.json;
import static dev.sessioncontrol.vibe.FakeVibe.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class VibeTest extends OnFakeVibe {

  @Test
  void aSettingMovesTheStoreAndTheDoorFollowsIt() throws IOException {
    Path config = vibe.home.resolve("config.toml");
    Files.writeString(config, "\uFEFF[session_logging]\r\nsave_dir = '~/else'\r\n");
    vibe.store = vibe.home.resolveSibling("else/unified");
    SessionRef ref = vibe.create("moved");
    vibe.environment.put("SAVE_DIR", "/the/config/wins");
    try (SessionControl other = vibe.open()) {
      assertThat(other.delete(ref).changed()).isTrue();
    }
    assertThat(vibe.folder(ref)).doesNotExist();

    Files.writeString(config, "session_logging.save_dir = 'relative'\n");
    assertThat(failure(Reason.STORE_UNREADABLE, () -> control.find(ref))).contains("is relative");
  }

  @Test
  void aConflictIsInUse() throws IOException {
    SessionRef ref = vibe.create("held");
    vibe.program()
        .onRun(
            run ->
                run.serve(
                    line ->
                        line.contains("session/")
                            ? "{\"id\":2,\"error\":{\"code\":\"conflict\",\"message\":\"open\"}}"
                            : "{\"id\":1,\"result\":{}}"));
    failure(Reason.IN_USE, () -> control.delete(ref));
  }

  @Test
  void aLeaseThatACrashLeftIsNotTakenForUseOrForNone() throws IOException {
    SessionRef ref = vibe.create("crashed");
    SessionMutation delete = SessionMutation.of(ref);
    assertThat(control.plan(SessionVerb.DELETE, delete).activity()).isEqualTo(Activity.IDLE);
    vibe.lease(ref, Instant.EPOCH);
    assertThat(control.plan(SessionVerb.DELETE, delete).activity()).isEqualTo(Activity.UNKNOWN);
  }

  @Test
  void aSessionInTheOlderLayoutIsAProblemAndIsNeverAbsent() throws IOException {
    SessionRef copy = vibe.create("copy");
    SessionRef older = vibe.unknown();
    Path folder = vibe.store.resolveSibling("chat_20260101_100000_00000000");
    FakeVibe.write(folder.resolve("meta.json"), json("{'session_id':'%s'}", older.id()));
    FakeVibe.write(folder.resolve("messages.jsonl"), json("{'role':'user'}"));
    FakeVibe.write(
        vibe.snapshot(copy, "runtime-state.json"),
        json("{'import_provenance':{'source':{'session_id':'%s'}}}", older.id()));

    SessionPage page = control.list(SessionQuery.builder().build());
    assertThat(page.sessions()).extracting(SessionRow::ref).containsExactly(copy);
    assertThat(page.problems()).singleElement().asString().contains("older layout");
    failure(Reason.STORE_UNREADABLE, () -> control.find(older));
    failure(Reason.STORE_UNREADABLE, () -> control.delete(older));
    assertThat(control.delete(copy).notices())
        .singleElement()
        .returns(Notice.COPY_REMAINS, Notice::code)
        .asString()
        .contains(folder.toString());
  }

  @Test
  void aRowHasWhatOnlyTheJournalKnowsAndAForkIsNoChild() throws IOException {
    SessionRef ref = vibe.createWith("fork", message("1", "user", "first prompt"));
    vibe.editHead(ref, head -> head.put("parentSessionId", "source"));
    FakeVibe.write(
        vibe.journal(ref),
        json("{'type':'session_relocated','payload':{'metadata':{'cwd':'/b'}}}"));
    assertThat(control.find(ref).orElseThrow())
        .returns(Optional.of("first prompt"), SessionRow::title)
        .returns(Optional.of("/b"), SessionRow::cwd)
        .returns(Optional.of("echo"), SessionRow::model)
        .returns(Optional.empty(), SessionRow::parent);
  }

  @Test
  void aSubagentGoesOnlyWithItsParentAndMustBeSeenToGo() throws IOException {
    SessionRef parent = vibe.create("parent");
    SessionRef child = vibe.createWith("child-1", message("1", "user", "task"));
    vibe.editHead(child, head -> head.put("parentSessionId", parent.id()));
    FakeVibe.write(
        vibe.snapshot(parent, "runtime-state.json"),
        json("{'subagents':{'children':{'kid':{'child_session_id':'child-1'}}}}"));
    assertThat(failure(Reason.NO_DOOR, () -> control.delete(child))).contains(parent.id());
    failure(Reason.NO_DOOR, () -> control.resumeCommand(child));
    failure(Reason.NOT_VERIFIED, () -> control.delete(parent));
  }

  @Test
  void aFolderThatHasLostItsPointerIsNotCalledDeleted() throws IOException {
    SessionRef ref = vibe.create("torn");
    Files.delete(vibe.folder(ref).resolve("CURRENT"));
    assertThat(failure(Reason.NO_DOOR, () -> control.delete(ref)))
        .contains(vibe.folder(ref).toString());
  }

  @Test
  void aManifestCannotNameAFileOutsideItsSession() throws IOException {
    SessionRef ref = vibe.create("a");
    SessionRef other = vibe.create("b");
    String path = "../" + other.id() + "/journal/0000000000000002.jsonl";
    FakeVibe.edit(
        vibe.snapshot(ref, "manifest.json"),
        manifest -> manifest.withObject("/recovery_journal_segment").put("path", path));
    failure(Reason.STORE_UNREADABLE, () -> control.find(ref));
  }

  @Test
  void aForkIsCutByTheModelsMessagesAndRefusedIfThoseAreNotTheConversation() throws IOException {
    SessionRef ref =
        vibe.createWith(
            "s",
            message("1", "user", "spawn"),
            message("2", "user", "Runtime notification:\n{}"),
            message("3", "assistant", "done"),
            message("4", "user", "more"));
    assertThat(
            control.plan(SessionVerb.FORK, SessionMutation.builder(ref).upTo(2).build()).wouldRun())
        .contains("\"entryId\":\"imported-2\"");

    vibe.addTurn(ref, "not given", "to the model");
    failure(Reason.NO_DOOR, () -> control.fork(ref));
    assertThat(vibe.program().runs()).isEmpty();
  }

  @Test
  void anArchiveWarnsOfThePinAndTheWorktreeThatItTakes() throws IOException {
    SessionRef ref = vibe.create("pinned");
    vibe.pin(ref);
    String cwd = vibe.home.toRealPath().resolve("worktrees/repo/a").toString();
    FakeVibe.write(
        vibe.snapshot(ref, "runtime-state.json"),
        Json.object().set("session_metadata", Json.object().put("cwd", cwd)));
    assertThat(control.plan(SessionVerb.ARCHIVE, SessionMutation.of(ref)).warnings())
        .anyMatch(warning -> warning.contains("unpins"))
        .anyMatch(warning -> warning.contains("worktree"));
  }

  private static String failure(Reason reason, Executable call) {
    SessionControlException error = assertThrows(SessionControlException.class, call);
    assertThat(error.reason()).as(error.getMessage()).isEqualTo(reason);
    return error.getMessage();
  }
}
