package dev.sessioncontrol.gemini;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.files.FileTrees;
import dev.sessioncontrol.testkit.fixtures.Links;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class GeminiRestoreTest extends OnFakeGemini {
  private static final String CHILD = "c41d0000-0000-4000-8000-000000000000";

  @Test
  void aRepeatFinishesARestoreThatStoppedAfterAnyFile() throws IOException {
    List<Path> inOrder = family();
    Map<Path, String> whole = files();
    SessionBackup backup = control.backup(REF);
    assertThat(whole).containsOnlyKeys(inOrder);
    for (int written = 0; written < inOrder.size(); written++) {
      for (Path file : inOrder.subList(written, inOrder.size())) {
        Files.delete(file);
      }
      assertThat(control.restore(backup).changed()).isTrue();
      assertThat(files()).isEqualTo(whole);
    }
    assertThat(control.restore(backup).changed()).isFalse();
  }

  @Test
  void anEmptyFileOfTheSameIdStaysOut() throws IOException {
    home.create(ID, "prompt");
    Path empty =
        GeminiFixture.append(
            home.project.resolve("chats/session-9-abcdef01.jsonl"), GeminiFixture.header(ID));
    control.restore(lose());
    assertThat(home.file(ID)).exists();
    assertThat(empty).doesNotExist();
  }

  @Test
  void aLinkedProjectKeepsItsNameInTheStore() throws IOException {
    home.create(ID, "prompt");
    Links.create(home.project, Files.move(home.project, home.folder.resolve("disk")));
    SessionBackup backup = control.backup(REF);
    Files.delete(home.file(ID));
    control.restore(backup);
    assertThat(home.file(ID)).exists();
  }

  @Test
  void aProjectsFolderThatIsNowAnothersIsNotWrittenTo() throws IOException {
    home.create(ID, "prompt");
    SessionBackup backup = lose();
    GeminiFixture.write(home.project.resolve(".project_root"), "/other/my work");
    assertThat(failure(Reason.BLOCKED, () -> control.restore(backup)))
        .hasMessageContaining("now belongs to /other/my work");
    assertThat(files()).hasSize(1);
  }

  @Test
  void nothingIsPutWhereGeminiNoLongerLooks() throws IOException {
    home.create(ID, "prompt");
    SessionBackup backup = lose();
    GeminiFixture.write(
        home.project.resolveSibling("my-work-1/.project_root"), home.workingFolder.toString());
    assertThat(failure(Reason.BLOCKED, () -> control.restore(backup)))
        .hasMessageContaining("my-work-1");
    assertThat(home.project).doesNotExist();
  }

  @Test
  void aConversationThatWasMovedDoesNotBecomeTwo() throws IOException {
    home.create(ID, "prompt");
    SessionBackup backup = control.backup(REF);
    Path chats = Files.createDirectories(home.project.resolveSibling("other/chats"));
    Files.move(home.file(ID), chats.resolve(home.file(ID).getFileName()));
    failure(Reason.BLOCKED, () -> control.restore(backup));
    assertThat(home.file(ID)).doesNotExist();
  }

  /** The delete would take the older one, and the backup the newer. */
  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "the door that deletes needs a named pipe")
  void anIdOfTwoProjectsIsNotTrashed() throws IOException {
    home.create(ID, "older");
    home.create(
        home.project.resolveSibling("other/chats/session-1-abcdef01.jsonl"),
        GeminiFixture.header(ID).put("projectHash", "other"),
        "newer");
    SessionMutation trash =
        SessionMutation.builder(REF).cwd(home.workingFolder).keepBackup(true).build();
    failure(Reason.BLOCKED, () -> control.mutate(SessionVerb.DELETE, trash));
    assertThat(home.file(ID)).exists();
  }

  @Test
  void thePlanSaysWhenRetentionTakesItAgain() throws IOException {
    home.create(ID, "prompt");
    lose();
    home.addTurn(home.create("newer"), "more", "done");
    assertThat(expiry("\"maxAge\": \"1d\""))
        .singleElement()
        .asString()
        .contains("next starts", "over 1d");
    assertThat(expiry("\"maxAge\": \"36500d\""))
        .singleElement()
        .asString()
        .contains("at 2125-12-09T03:04:05Z");
    assertThat(expiry("\"maxAge\": \"\", \"maxCount\": 1"))
        .singleElement()
        .asString()
        .contains("next starts", "newest 1");
    assertThat(expiry("\"maxAge\": \"\", \"maxCount\": 2"))
        .singleElement()
        .asString()
        .contains("once it is beyond the newest 2");
    assertThat(expiry("\"enabled\": false")).isEmpty();
    assertThat(expiry("not JSON")).singleElement().asString().contains("could not be read");
  }

  @Test
  void aRestoreNeedsNoProgram() throws IOException {
    home.create(ID, "prompt");
    SessionBackup backup = lose();
    Files.delete(home.program().path());
    assertThat(control.restore(backup).changed()).isTrue();
  }

  private List<String> expiry(String retention) throws IOException {
    Files.writeString(
        home.folder.resolve(".gemini/settings.json"),
        "{\"general\": {\"sessionRetention\": {" + retention + "}}}");
    return control.plan(SessionVerb.RESTORE, SessionMutation.of(REF)).notices().stream()
        .filter(notice -> notice.code().equals(Notice.WILL_EXPIRE))
        .map(Notice::message)
        .toList();
  }

  /** Backs the conversation up, and removes its project from the store. */
  private SessionBackup lose() throws IOException {
    SessionBackup backup = control.backup(REF);
    FileTrees.delete(home.project);
    return backup;
  }

  /** Writes every kind of part, and returns the files in the order of a restore. */
  private List<Path> family() throws IOException {
    home.create(ID, "prompt");
    Path child = home.project.resolve("chats/" + ID + "/" + CHILD + ".jsonl");
    home.create(child, GeminiFixture.header(CHILD).put("kind", "subagent"), "task");
    return List.of(
        home.project.resolve(".project_root"),
        home.project.resolve("logs/session-" + ID + ".jsonl"),
        GeminiFixture.write(
            home.project.resolve("tool-outputs/session-" + ID + "/a.txt"), "output"),
        GeminiFixture.write(home.project.resolve(ID + "/plans/plan.md"), "plan"),
        GeminiFixture.write(child.resolveSibling("damaged.jsonl"), "no header"),
        home.file(ID),
        writeLegacy(
            home.project.resolve("chats/session-0-abcdef01.json"),
            ID,
            GeminiFixture.message("1", "user", "old")),
        GeminiFixture.write(home.project.resolve("logs/session-" + CHILD + ".jsonl"), "{}"),
        child);
  }

  private Map<Path, String> files() throws IOException {
    Map<Path, String> files = new HashMap<>();
    try (Stream<Path> all = Files.walk(home.project)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        files.put(file, Files.readString(file));
      }
    }
    return files;
  }
}
