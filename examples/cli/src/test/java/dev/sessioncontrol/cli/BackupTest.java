package dev.sessioncontrol.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands that make, list, read and discard backups. */
class BackupTest extends WithBackups {
  @Test
  void aNamedConversationIsCopiedEachTime() throws IOException {
    JsonNode backup = backUp(first);

    assertThat(backup.fieldNames())
        .toIterable()
        .containsExactly("id", "path", "size_bytes", "created_at", "row");
    assertThat(Path.of(backup.get("path").asText())).hasSize(backup.get("size_bytes").asLong());
    assertThat(run("backup", "codex", "absent", "first")).isEqualTo(2);
    assertThat(out).containsSubsequence("backed up codex first \"日本語 title\"", ".zip (");
    assertThat(err).startsWith("error: codex absent: ");
    assertThat(backedUp()).containsExactly("first", "first");
  }

  @Test
  void withFiltersOnlyWhatChangedIsCopied() throws IOException {
    assertThat(run("backup", "--older-than", "30d")).isZero();
    assertThat(backedUp()).containsExactly("second");
    assertThat(run("backup")).isZero();
    assertThat(err).contains("1 backed up, 1 unchanged.");
    assertThat(run("backup", "--json")).isZero();
    assertThat(out + err).isEmpty();

    String work = Path.of("/work").toAbsolutePath().toString();
    codex.add(codex.row(second).orElseThrow().toBuilder().cwd(work + "/second").build());
    say(second, "more", "work");
    assertThat(run("backup", "--under", work, "--json")).isZero();
    assertThat(jsonLines())
        .map(line -> line.at("/backup/row/id").asText())
        .containsExactly("second");
    say(second, "yet more", "work");
    assertThat(run("backup", "--under", "/elsewhere", "--json")).isZero();
    assertThat(out).isEmpty();
  }

  @Test
  void aChildHasABackupOfItsOwnOnlyIfItsParentIsNotChosen() throws IOException {
    addChild(addChild(second, "child", Instant.now().minusSeconds(9)), "grandchild", Instant.now());
    addChild(first, "old-child", Instant.EPOCH);

    assertThat(run("backup", "--children", "--older-than", "999w")).isZero();
    assertThat(backedUp()).containsExactly("old-child");
    assertThat(run("backup", "--children")).isZero();
    assertThat(backedUp()).containsExactlyInAnyOrder("first", "second", "old-child");
  }

  @Test
  void archivedConversationsAreCopiedUnlessTheStateSaysOtherwise() throws IOException {
    assertThat(run("archive", "codex", "first")).isZero();

    assertThat(run("backup", "--state", "active")).isZero();
    assertThat(backedUp()).containsExactly("second");
    assertThat(run("backup")).isZero();
    assertThat(backedUp()).containsExactlyInAnyOrder("first", "second");
  }

  @Test
  void aFailureDoesNotStopTheRestAndIsTheExitCode() throws IOException {
    openClaw.setReadable(false);
    assertThat(run("backup")).isOne();
    assertThat(err).contains("problem: openclaw: ", "2 backed up, 0 unchanged, 1 failed.");
    assertThat(backedUp()).hasSize(2);
  }

  @Test
  void aChildIsTriedByItselfWhenItsParentFailed() throws IOException {
    addChild(first, "child", Instant.now());
    environment.put("XDG_DATA_HOME", Files.createFile(home.resolve("file")).toString());

    assertThat(run("backup", "--children", "--json")).isOne();
    assertThat(jsonLines())
        .map(line -> line.path("session").asText() + " " + line.has("error"))
        .containsExactly("first true", "child true", "second true");
  }

  @Test
  void anInterruptEndsTheRun() throws IOException {
    Thread.currentThread().interrupt();
    int exitCode = run("backup", "codex", "first", "second", "--json");

    assertThat(Thread.interrupted()).isTrue();
    assertThat(exitCode).isOne();
    assertThat(jsonLines())
        .map(line -> line.at("/error/reason").asText())
        .containsExactly("CANCELLED");
  }

  @Test
  void anOrchestratorsBindingIsPassedOver() throws IOException {
    InMemoryHarness orchestrator = InMemoryHarness.of(HarnessId.ORCHESTRATOR);
    orchestrator.add("binding");
    harnesses.add(orchestrator);

    assertThat(run("backup")).isZero();
    assertThat(backedUp()).containsExactlyInAnyOrder("first", "second");
  }

  @Test
  void aDryRunWritesNothing() throws IOException {
    assertThat(run("backup", "--dry-run")).isZero();
    assertThat(out).contains("would back up codex first \"日本語 title\", if it has changed");
    assertThat(run("backup", "codex", "first", "absent", "--dry-run", "--json")).isEqualTo(2);
    assertThat(jsonLines().get(0).path("session").asText()).isEqualTo("first");
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void aDamagedFileIsAProblemAndIsNotDiscarded() throws IOException {
    String sound = backUp(first).get("id").asText();
    JsonNode damaged = backUp(second);
    Path file = Files.writeString(Path.of(damaged.get("path").asText()), "PK");

    assertThat(run("backups")).isZero();
    assertThat(out).contains("日本語 title", sound).doesNotContain("second");
    assertThat(err).contains("problem: The backup " + file + " is cut short", "1 backup, ");
    assertThat(run("show", "codex", "second", "--backup", damaged.get("id").asText())).isEqualTo(2);
    assertThat(err).contains("is cut short");
    assertThat(run("backups", "--discard", "--yes", "--json")).isZero();
    assertThat(jsonLines().get(0).get("problems")).hasSize(1);
    assertThat(file).exists();
  }

  @Test
  void discardingAsksAndNamesWhatWouldBeLostForGood() throws IOException {
    backUp(first);
    run("trash", "codex", "second");

    assertThat(run("backups", "--discard")).isEqualTo(2);
    assertThat(run("backups", "--discard", "--dry-run", "--yes")).isZero();
    assertThat(out).contains("would discard 2 backups");
    assertThat(run("backups", "--discard", "--older-than", "1h")).isZero();
    type("n\n");
    assertThat(run("backups", "--discard")).isOne();
    assertThat(err)
        .contains("warning: codex second was not found", "cannot be undone. Discard 2 backups")
        .doesNotContain("warning: codex first");
    assertThat(backedUp()).hasSize(2);

    type("y\n");
    assertThat(run("backups", "--discard", "--older-than", "0s", "--json")).isZero();
    assertThat(jsonLines().get(0).get("backups")).hasSize(2);
    assertThat(jsonLines().get(0).get("discarded").asBoolean()).isTrue();
    assertThat(backedUp()).isEmpty();
  }

  @Test
  void aBackupIsShownAndExportedWithoutItsHarness() throws IOException {
    SessionRef chat = add(openClaw, "chat", "A chat", Duration.ZERO);
    say(chat, "question", "answer");
    String backup = backUp(chat).get("id").asText();
    harnesses.remove(openClaw);

    assertThat(messages("openclaw", "chat", "--backup", backup))
        .containsExactly("question", "answer");
    assertThat(run("export", "openclaw", "chat", "--backup", backup)).isZero();
    assertThat(out).containsSubsequence("# A chat", "question", "answer");
    assertThat(run("show", "openclaw", "chat", "--backup", backup, "--limit", "1")).isZero();
    assertThat(out).contains("answer").doesNotContain("question");
    assertThat(run("show", "codex", "first", "--backup", backup)).isEqualTo(2);
    assertThat(err).contains("is of openclaw chat, not of codex first");
    assertThat(run("show", "openclaw", "chat", "--profile", "other", "--backup", backup))
        .isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          backup codex                              | use --harness codex
          backup codex first --older-than 1d        | ids or filters
          show codex first --backup b               | There is no backup 'b'
          show codex first --backup b --cursor c    | takes no
          restore codex first                       | There is no backup of codex first
          restore codex first --backup ../b         | is not the id of a backup
          prune --older-than 1d --trash --delete    | not both
          fork codex first --up-to 0                | 1 or more
          fork codex first --cwd .                  | into another harness
          """)
  void misuseIsExplained(String line, String words) {
    assertThat(run(line.split(" ", -1))).isEqualTo(2);
    assertThat(err).contains(words);
  }

  @ParameterizedTest
  @CsvSource({"999, 999 B", "1000, 1.0 kB", "999950, 1.0 MB", "1100000000, 1.1 GB"})
  void aSizeHasTheUnitThatFits(long bytes, String words) {
    assertThat(Amounts.ofBytes(bytes)).isEqualTo(words);
  }
}
