package dev.sessioncontrol.nativestore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.testkit.DoorFault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeBackupTest {
  /** A name that looks like a drive, wherever a file may have it. */
  private static final String NAME = Platform.isWindows() ? "a" : "c:a";

  private NativeFixture fixture;
  @AutoClose private SessionControl control;
  private SessionRef chat;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    fixture = new NativeFixture(folder);
    control = fixture.open();
    chat = fixture.createNamed(NAME, "title");
  }

  @Test
  void aFileThatCameAfterAFailedTrashIsInTheNextBackup() throws IOException {
    fixture.misbehave(DoorFault.CLAIMS_SUCCESS);
    assertThatThrownBy(this::trash).isInstanceOf(SessionControlException.class);
    fixture.behave();
    Path late = Files.writeString(fixture.root.resolve(NAME + ".subagents/late.jsonl"), "late");

    control.restore(trash());

    assertThat(late).hasContent("late");
  }

  @Test
  void whatHalfATrashLeftIsMadeWholeAfterADailyBackup() throws IOException {
    Map<String, String> whole = fixture.contents(chat);
    fixture.misbehave(DoorFault.FAILS_HALFWAY);
    assertThatThrownBy(this::trash).isInstanceOf(SessionControlException.class);
    fixture.behave();

    assertThat(control.backupIfChanged(chat)).isEmpty();
    control.mutate(SessionVerb.RESTORE, SessionMutation.of(chat));

    assertThat(fixture.contents(chat)).isEqualTo(whole);
  }

  @Test
  void aMissingFileOfAConversationThatHasChangedIsANotice() throws IOException {
    SessionBackup backup = control.backup(chat);
    Files.delete(fixture.root.resolve(NAME + ".git.json"));
    control.rename(chat, "another");

    SessionMutationOutcome outcome = control.restore(backup);

    assertThat(outcome.changed()).isFalse();
    assertThat(outcome.warnings()).singleElement().asString().contains(NAME + ".git.json");
  }

  @Test
  void aPartIsNeverPutWhereItWouldBeANeighbours() throws IOException {
    SessionBackup backup = trash();
    Files.writeString(fixture.root.resolve(NAME + ".future-log.meta.json"), "{}");

    assertThatThrownBy(() -> control.restore(backup))
        .hasMessageContaining(NAME + ".future-log.jsonl");

    assertThat(fixture.contents(chat)).isEmpty();
  }

  private SessionBackup trash() {
    return control
        .mutate(SessionVerb.DELETE, SessionMutation.builder(chat).keepBackup(true).build())
        .backup()
        .orElseThrow();
  }
}
