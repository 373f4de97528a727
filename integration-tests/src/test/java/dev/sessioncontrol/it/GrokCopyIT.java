package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.files.FileTrees;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.testkit.HarnessFixture;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Trashes, restores and forks a rich history, and has the real Grok carry on in each copy. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GrokCopyIT {
  private RealGrok grok;
  private SessionControl control;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    grok = new RealGrok(folder);
    control = grok.open();
    Files.writeString(grok.lab.project.resolve("a.txt"), "walrus");
    grok.model.script.when(
        "Look around",
        Script.Reply.text("Looking.").calling("read_file", "{\"target_file\":\"a.txt\"}"));
  }

  @AfterAll
  void stop() {
    control.close();
    grok.close();
  }

  @Test
  void aTrashedSessionComesBackWholeAndOutlivesTheSweep() throws Exception {
    SessionRef ref = richHistory();
    grok.age(ref);
    SessionRow row = control.find(ref).orElseThrow();
    Map<Path, String> files = files(ref);
    SessionBackup backup = trash(ref);
    assertThat(grok.folder(ref)).doesNotExist();

    SessionMutationOutcome outcome = control.restore(backup);

    assertThat(files(ref)).isEqualTo(files);
    assertThat(control.find(ref)).contains(row);
    assertThat(Lab.messages(outcome.notices(), Notice.WILL_EXPIRE))
        .singleElement()
        .asString()
        .contains("idle for 30 days");
    // Loading any session starts the sweep.
    SessionRef idle = grok.create("idle");
    grok.age(idle);
    try (AcpEditor editor = editor()) {
      editor.replay(grok.create("other").id());
      Lab.await("the sweep", () -> !Files.exists(grok.folder(idle)));
    }
    assertThat(grok.stored(ref)).isEqualTo(HarnessFixture.Stored.ACTIVE);
    assertThat(grok.lab.run(grok.program, "sessions", "search", "penultimate").succeeded().out())
        .contains(ref.id());
    assertThat(nextRequest(ref)).contains("The gist.", "penultimate", "last word");
  }

  @Test
  void aRepeatFinishesARestoreThatWasCutShort() throws Exception {
    SessionRef ref = richHistory();
    SessionRef child =
        SessionRef.of(
            HarnessId.GROK,
            StoreFiles.folderNames(grok.folder(ref).resolve("subagents"))
                .findFirst()
                .orElseThrow());
    Map<Path, String> files = files(ref, child);
    SessionBackup backup = control.backup(ref);
    FileTrees.delete(grok.folder(child));
    assertThat(control.restore(backup).affected()).containsExactly(child);

    FileTrees.delete(grok.folder(child));
    Files.delete(grok.folder(ref).resolve("summary.json"));
    Files.delete(grok.folder(ref).resolve("updates.jsonl"));
    assertThat(control.restore(backup).changed()).isTrue();
    assertThat(files(ref, child)).isEqualTo(files);
  }

  /** This is why a restore puts the folder back. */
  @Test
  void groksOwnImportLosesWhatARestoreKeeps() throws Exception {
    SessionRef ref = richHistory();
    Map<String, Object> which = Map.of("sessionId", ref.id(), "cwd", grok.lab.project.toString());
    Map<String, Object> request = new HashMap<>(which);
    request.put("state", grok.call("_x.ai/session/state", which));
    request.put("updates", grok.call("_x.ai/session/updates", which).path("updates"));
    SessionBackup backup = trash(ref);

    grok.call("_x.ai/session/import", request);
    assertThat(shown(ref))
        .contains("user: last word")
        .noneMatch(entry -> entry.contains("The gist."));
    assertThat(grok.folder(ref).resolve("rewind_points.jsonl")).doesNotExist();
    assertThat(nextRequest(ref)).contains("last word").doesNotContain("The gist.");

    control.delete(ref);
    control.restore(backup);
    assertThat(shown(ref)).anyMatch(entry -> entry.contains("The gist."));
    assertThat(grok.folder(ref).resolve("rewind_points.jsonl")).isNotEmptyFile();
  }

  @Test
  void aForkIsWholeOrCutAndCallsNoModel() throws Exception {
    SessionRef ref = richHistory();
    SessionRef idle;
    // Its agent is ended, since one that runs on may still ask the model for a title.
    try (AcpEditor editor = editor()) {
      String id = editor.start();
      editor.prompt(id, "idle");
      idle = finish(editor, id);
    }
    grok.age(idle);
    Map<Path, String> files = files(ref, idle);
    int messages =
        (int) shown(ref).stream().filter(e -> e.matches("(?s)(user|assistant): .*")).count();
    int requests = grok.model.requests.size();

    SessionRef whole = fork(SessionMutation.builder(ref).title("a fork é 日本"));
    SessionRef cut = fork(SessionMutation.builder(ref).upTo(messages - 2));
    assertThat(
            Lab.failure(
                Reason.BAD_ARGUMENT, Effect.NONE, () -> fork(SessionMutation.builder(ref).upTo(3))))
        .hasMessageContaining("before a compaction");

    assertThat(grok.model.requests).hasSize(requests);
    assertThat(files(ref, idle)).isEqualTo(files);
    assertThat(grok.folder(whole).resolve("rewind_points.jsonl")).doesNotExist();
    assertThat(shown(whole)).isEqualTo(shown(ref));
    assertThat(control.find(whole).orElseThrow().title()).contains("a fork é 日本");
    assertThat(nextRequest(whole)).contains("The gist.", "penultimate", "last word");
    assertThat(nextRequest(cut)).contains("The gist.", "penultimate").doesNotContain("last word");
  }

  @Test
  void aCutKeepsTheToolsResultsAndPassesOverARewind() throws IOException {
    SessionRef ref;
    try (AcpEditor editor = editor()) {
      String id = editor.start();
      editor.prompt(id, "Look around");
      editor.prompt(id, "second thought");
      regret(editor, id, 2);
      editor.prompt(id, "third thought");
      ref = finish(editor, id);
    }

    assertThat(nextRequest(fork(SessionMutation.builder(ref).upTo(3))))
        .contains("Look around", "walrus")
        .doesNotContain("second thought", "regretted", "third thought");
  }

  private SessionRef richHistory() throws IOException {
    try (AcpEditor editor = editor()) {
      String id = editor.start();
      editor.prompt(id, "Look around");
      regret(editor, id, 1);
      editor.prompt(id, "SPAWN");
      grok.model.chatAnswer = "<summary>" + "The gist. ".repeat(90) + "</summary>";
      editor.prompt(id, "/compact");
      grok.model.chatAnswer = "ok";
      editor.prompt(id, "penultimate");
      editor.prompt(id, "last word");
      return finish(editor, id);
    }
  }

  private AcpEditor editor() throws IOException {
    return new AcpEditor(grok.lab, grok.program.toString(), "agent", "--no-leader", "stdio");
  }

  /** Takes a turn, which has this number, and rewinds it. */
  private static void regret(AcpEditor editor, String id, int turn) throws IOException {
    editor.prompt(id, "regretted");
    editor.call(
        "_x.ai/rewind/execute",
        Map.of(
            "sessionId",
            id,
            "targetPromptIndex",
            turn,
            "force",
            true,
            "mode",
            "conversation_only"));
  }

  private static SessionRef finish(AcpEditor editor, String id) throws IOException {
    editor.call("session/close", Map.of("sessionId", id));
    editor.call("_x.ai/session/rename", Map.of("sessionId", id, "title", "a name"));
    return SessionRef.of(HarnessId.GROK, id);
  }

  private SessionBackup trash(SessionRef ref) {
    SessionMutation trash = SessionMutation.builder(ref).keepBackup(true).build();
    return control.mutate(SessionVerb.DELETE, trash).backup().orElseThrow();
  }

  private SessionRef fork(SessionMutation.Builder fork) {
    return control.mutate(SessionVerb.FORK, fork.build()).ref();
  }

  /** Resumes a session, sends a turn, and returns what the model got for it. */
  private String nextRequest(SessionRef ref) {
    String prompt = "carry on " + UUID.randomUUID();
    grok.addTurn(ref, prompt, "ok");
    return grok.model.requests.stream()
        .filter(request -> request.path("tools").size() > 1)
        .map(request -> request.path("messages").toString())
        .filter(messages -> messages.contains(prompt))
        .findFirst()
        .orElseThrow();
  }

  private List<String> shown(SessionRef ref) {
    return Conversations.shown(Conversations.read(grok.adapter(), grok.lab.environment, ref));
  }

  private Map<Path, String> files(SessionRef... refs) throws IOException {
    Map<Path, String> files = new TreeMap<>();
    for (SessionRef ref : refs) {
      Path folder = grok.folder(ref);
      LiveFolder.contents(folder)
          .forEach((file, content) -> files.put(folder.getParent().relativize(file), content));
    }
    return files;
  }
}
