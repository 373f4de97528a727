package dev.sessioncontrol.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.testkit.DoorFault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** The deletes that keep a backup, and the way back. */
class TrashTest extends WithBackups {
  @Test
  void whatCanBeRestoredIsTrashedWithoutAQuestion() throws IOException {
    SessionRef child = addChild(first, "child", Instant.EPOCH);
    say(first, "question", "answer");

    assertThat(run("trash", "codex", "first", "--dry-run")).isZero();
    assertThat(out).contains("undo     by `restore`");
    assertThat(backedUp()).isEmpty();
    assertThat(run("trash", "codex", "first")).isZero();
    assertThat(out).containsSubsequence("trashed codex first", "backup   ", "also     child");
    assertThat(codex.row(first)).isEmpty();

    assertThat(run("restore", "codex", "first", "--dry-run")).isZero();
    assertThat(out).containsSubsequence("would restore codex first", "also     child");
    assertThat(codex.row(first)).isEmpty();
    assertThat(run("restore", "codex", "first")).isZero();
    assertThat(out).startsWith("restored codex first");
    assertThat(codex.row(child)).isPresent();
    assertThat(messages("codex", "first")).containsExactly("question", "answer");
    assertThat(run("restore", "codex", "first")).isZero();
    assertThat(out).startsWith("already restored codex first");
  }

  @Test
  void anOlderBackupIsRestoredByItsId() throws IOException {
    say(first, "one", "two");
    String older = backUp(first).get("id").asText();
    say(first, "three", "four");
    assertThat(run("trash", "codex", "first", "--json")).isZero();
    assertThat(jsonLines().get(0).get("deleted").asBoolean()).isTrue();
    assertThat(Path.of(jsonLines().get(0).at("/backup/path").asText())).exists();

    assertThat(run("restore", "codex", "first", "--backup", older, "--json")).isZero();
    assertThat(messages("codex", "first")).containsExactly("one", "two");
  }

  @Test
  void whatCannotBeRestoredNeedsAYes() {
    SessionRef chat = openClaw.add("chat");

    assertThat(run("trash", "openclaw", chat.id())).isEqualTo(2);
    assertThat(err).contains("undo     not possible", "read and exported", "Add --yes to trash");
    type("y\n");
    assertThat(run("trash", "openclaw", chat.id())).isZero();
    assertThat(err).contains("This cannot be undone. Go ahead");
    assertThat(run("restore", "openclaw", chat.id())).isEqualTo(3);
  }

  @Test
  void aDeleteMentionsTrashOnlyWhereThatCouldBeUndone() throws IOException {
    type("n\n");
    run("delete", "openclaw", openClaw.add("chat").id());
    assertThat(err).contains("cannot be undone").doesNotContain("trash");

    type("y\n");
    assertThat(run("delete", "codex", "first")).isZero();
    assertThat(err).contains("undo     not possible", "cannot be undone. With `trash`");
    assertThat(backedUp()).isEmpty();
  }

  @Test
  void aBackupThatCannotBeWrittenDeletesNothing() throws IOException {
    environment.put("XDG_DATA_HOME", Files.createFile(home.resolve("file")).toString());

    assertThat(run("trash", "codex", "first", "--yes")).isOne();
    assertThat(run("prune", "--older-than", "30d", "--trash", "--yes")).isOne();
    assertThat(codex.row(first)).isPresent();
    assertThat(codex.row(second)).isPresent();
  }

  @Test
  void aDeleteThatFailsNamesItsBackup() {
    codex.misbehave(DoorFault.FAILS_HALFWAY);

    assertThat(run("trash", "codex", "first")).isOne();
    assertThat(err).containsOnlyOnce(".zip was written first, and is kept.");
  }

  @Test
  void aPruneThatTrashesAsksAndCanBeUndone() throws IOException {
    assertThat(run("prune", "--older-than", "30d", "--trash")).isEqualTo(2);
    type("y\n");
    assertThat(run("prune", "--older-than", "30d", "--trash", "--json")).isZero();
    assertThat(err).doesNotContain("cannot be undone");
    assertThat(jsonLines())
        .map(line -> line.at("/backup/row/id").asText())
        .containsExactly("second");
    assertThat(codex.row(second)).isEmpty();

    assertThat(run("restore", "codex", "second")).isZero();
    assertThat(codex.row(second)).isPresent();
  }

  @Test
  void aPruneSaysIfOnlyAPartCouldBeRestored() {
    add(openClaw, "chat", "title", Duration.ofDays(40));
    type("n\n");

    assertThat(run("prune", "--older-than", "30d", "--trash")).isOne();
    assertThat(err).contains("Not all of this can be restored. Go ahead with 2 conversations?");
  }
}
