package dev.sessioncontrol.grok;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.files.FileTrees;
import dev.sessioncontrol.support.fixtures.Calls;
import dev.sessioncontrol.testkit.fixtures.Links;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Restores, and the plans of forks. The fork itself is run only on the real Grok. */
class GrokCopyTest {
  private static final String INTERJECTION =
      FakeGrok.update("user_message_chunk", FakeGrok.content("wait"));

  @AutoClose private FakeGrok grok;
  private SessionControl control;
  private SessionRef ref;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    grok = new FakeGrok(folder);
    control = grok.open();
    ref = grok.create("title");
  }

  @AfterEach
  void close() {
    control.close();
  }

  @Test
  void theSummaryIsTheLastPart() throws IOException {
    Files.writeString(grok.folder(ref).resolve("usage.json"), "{}");
    Files.writeString(grok.folder(ref).resolveSibling(".cwd"), "/work");
    SessionBackup backup = control.backup(ref);
    FileTrees.delete(grok.folder(ref).getParent());
    control.restore(backup);
    assertThat(grok.folder(ref).resolveSibling(".cwd")).hasContent("/work");
    try (ZipFile zip = new ZipFile(backup.path().toString())) {
      assertThat(zip.stream().map(ZipEntry::getName).filter(name -> name.contains("%2Fwork")))
          .map(name -> name.substring(name.lastIndexOf('/') + 1))
          .containsExactly(".cwd", "updates.jsonl", "usage.json", "summary.json");
    }
  }

  @Test
  void aLinkedProjectKeepsItsNameInTheStore() throws IOException {
    Path project = grok.folder(ref).getParent();
    Links.create(project, Files.move(project, grok.home.resolveSibling("disk")));
    control.restore(lose());
    assertThat(grok.folder(ref).resolve("summary.json")).exists();
  }

  @Test
  void aSessionThatWasMovedDoesNotBecomeTwo() throws IOException {
    Files.writeString(grok.folder(ref).resolveSibling(".cwd"), "/work");
    SessionBackup backup = control.backup(ref);
    Files.move(
        grok.folder(ref),
        Files.createDirectory(grok.sessions.resolve("%2Fother")).resolve(ref.id()));
    Calls.failure(Reason.BLOCKED, Effect.NONE, () -> control.restore(backup));
    assertThat(grok.folder(ref)).doesNotExist();
  }

  @Test
  void thePlanNamesALostPinAndTheSweep() throws IOException {
    grok.pin(ref);
    lose();
    assertThat(noticesOfRestore()).doesNotContain(Notice.NOT_RESTORED, Notice.WILL_EXPIRE);
    Files.writeString(grok.home.resolve("config.toml"), "storage.cleanup_ttl_days = 7");
    assertThat(noticesOfRestore()).contains(Notice.NOT_RESTORED, Notice.WILL_EXPIRE);
  }

  @Test
  void aCutGoesByGroksOwnNumbers() throws IOException {
    log(
        INTERJECTION,
        FakeGrok.prompt(1, "<system-reminder>hidden</system-reminder>"),
        FakeGrok.answer("noted"),
        FakeGrok.prompt(2, "second"),
        FakeGrok.prompt(3, "regretted"),
        FakeGrok.update("rewind_marker", "\"target_prompt_index\":3"),
        FakeGrok.prompt(3, "third"));
    assertThat(planCut(4).wouldRun()).contains("\"targetPromptIndex\":1");
    assertThat(planCut(5).wouldRun()).contains("\"targetPromptIndex\":2");
  }

  @Test
  void aCutWithinOneOfGroksTurnsIsRefused() throws IOException {
    log(INTERJECTION, FakeGrok.prompt(1, "one part"), FakeGrok.prompt(1, "another"));
    for (int upTo : List.of(1, 2, 4)) {
      Calls.failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> planCut(upTo));
    }
  }

  @Test
  void aLongTitleIsRefusedBeforeTheFork() {
    SessionMutation fork = SessionMutation.builder(ref).title("x".repeat(101)).build();
    Calls.failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> control.mutate(SessionVerb.FORK, fork));
  }

  private SessionPlan planCut(int upTo) {
    return control.plan(SessionVerb.FORK, SessionMutation.builder(ref).upTo(upTo).build());
  }

  private List<String> noticesOfRestore() {
    return control.plan(SessionVerb.RESTORE, SessionMutation.of(ref)).notices().stream()
        .map(Notice::code)
        .toList();
  }

  private SessionBackup lose() throws IOException {
    SessionBackup backup = control.backup(ref);
    FileTrees.delete(grok.folder(ref));
    return backup;
  }

  private void log(String... records) throws IOException {
    Files.writeString(
        grok.folder(ref).resolve("updates.jsonl"),
        String.join("", records),
        StandardOpenOption.APPEND);
  }
}
