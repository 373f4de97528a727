package dev.sessioncontrol.opencoderuns.internal;

import static dev.sessioncontrol.opencoderuns.internal.FakeOpenCode.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunSelector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a run leaves the list: it is removed, or its conversation is deleted. */
class RemoveTest {
  @AutoClose private FakeOpenCode fake;
  private OpenCodeRuns runs;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    fake = new FakeOpenCode(folder);
    runs = fake.open();
  }

  @Test
  void aRunIsRemovedWithItsLogOnceItIsStoppedAndNothingElseGoes() throws IOException {
    Path work = Files.writeString(fake.project.resolve("work"), "uncommitted");
    Run replaced = runs.start(fake.driven().build()).run();
    Run run = runs.start(fake.driven().forceNew(true).build()).run();
    RunSelector it = RunSelector.of(run);
    failure(Reason.IN_USE, Effect.NONE, () -> runs.remove(it));

    Run stopped = runs.stop(it);
    assertThat(runs.remove(it)).isEqualTo(stopped);

    assertThat(runs.list().runs()).containsExactly(replaced);
    assertThat(run.logPath().orElseThrow()).doesNotExist();
    assertThat(List.of(work, replaced.logPath().orElseThrow())).allMatch(Files::exists);
    assertThat(fake.requests).noneMatch(request -> request.startsWith("DELETE"));
    failure(Reason.NOT_FOUND, Effect.NONE, () -> runs.remove(it));
  }

  @Test
  void aRunIsNotRemovedWhileItMayBeWorking() {
    Run run = runs.start(fake.driven().build()).run();
    fake.authorization = "Basic other";
    failure(Reason.UNAUTHORIZED, Effect.NONE, () -> runs.remove(RunSelector.of(run)));
    fake.stopListening();
    failure(Reason.IN_USE, Effect.NONE, () -> runs.remove(RunSelector.of(run)));
  }

  @Test
  void aLogOutsideTheStateFolderIsNotOursToDelete() throws IOException {
    Path other = Files.writeString(fake.project.resolve("notes.log"), "mine");
    Run run = runs.start(fake.empty().build()).run();
    fake.state().save(new SavedRun(run.toBuilder().logPath(other).build(), null));
    runs.remove(RunSelector.of(run));
    assertThat(other).exists();
  }

  @Test
  void aRunWhoseConversationIsDeletedIsNotListedAndCanStillBeRemoved() {
    Run run = runs.start(fake.empty().build()).run();
    fake.folders.clear();
    assertThat(runs.list().runs()).isEmpty();
    assertThat(runs.remove(RunSelector.of(run))).isEqualTo(run);
  }

  @Test
  void withItsServerGoneOnlyThatServersDatabaseShowsARunToBeDeleted() throws Exception {
    fake.startOwn();
    runs.start(fake.empty().build());
    runs.stopServer(WhenBusy.REFUSE);
    fake.stopListening();
    fake.environment.put("OPENCODE_DB", "another.db");
    OpenCodeRuns later = fake.open();
    assertThat(later.list().runs()).as("with no database").hasSize(1);

    fake.sql("CREATE TABLE session (id); INSERT INTO session VALUES ('ses_0')");
    assertThat(later.list().runs()).hasSize(1);

    fake.sql("DELETE FROM session");
    assertThat(later.list().runs()).isEmpty();
  }
}
