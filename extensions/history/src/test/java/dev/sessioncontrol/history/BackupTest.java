package dev.sessioncontrol.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BackupTest {
  private static final String MANIFEST = "manifest.json";
  private static final String ENTRIES = "0/entries.jsonl";

  @TempDir Path home;
  private final InMemoryHarness harness = InMemoryHarness.of(HarnessId.CODEX);
  private final InMemoryHarness other = InMemoryHarness.of(HarnessId.PI);
  @AutoClose private SessionControl control;
  private SessionRef chat;

  @BeforeEach
  void converse() {
    control =
        LocalSessionControl.builder()
            .environment(Map.of("HOME", home.toString()))
            .adapters(harness, other)
            .build();
    chat = harness.add("Fix the build");
    say(SessionEntry.Kind.USER, "why \ud83d é?");
    say(SessionEntry.Kind.ASSISTANT, "Let me look.");
    say(SessionEntry.Kind.TOOL_CALL, "{}");
    say(SessionEntry.Kind.ASSISTANT, "A typo.");
  }

  @Test
  void aBackupIsOneFile() {
    Path file = Path.of(control.backup(chat).path());

    assertThat(file).hasParent(home.resolve(".local/share/session-control/backups"));
    assertThat(file.getParent().toFile().list()).hasSize(1);
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no POSIX permissions")
  void aBackupIsForItsOwnerAlone() throws IOException {
    Path file = Path.of(control.backup(chat).path());

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file.getParent())))
        .isEqualTo("rwx------");
  }

  @Test
  void aBackupThatCannotBeWrittenDeletesNothing() throws IOException {
    Files.writeString(home.resolve(".local"), "a file where the folder should be");

    assertThatThrownBy(this::trash)
        .hasMessageContaining(home.resolve(".local/share/session-control/backups").toString());

    assertThat(control.find(chat)).isPresent();
  }

  @Test
  void aPlainDeleteKeepsNothingAndCannotBeUndone() {
    assertThat(control.plan(SessionVerb.DELETE, SessionMutation.of(chat)).reversible()).isFalse();
    assertThat(control.delete(chat).backup()).isEmpty();
    assertThat(home).isEmptyDirectory();
    assertThatThrownBy(() -> control.mutate(SessionVerb.RESTORE, SessionMutation.of(chat)))
        .hasMessageContaining("no backup of");
  }

  @Test
  void childrenComeBackEvenIfABatchNamesThemFirst() {
    SessionRef child =
        harness.add(
            SessionRow.builder(SessionRef.of(HarnessId.CODEX, "child"), Instant.EPOCH)
                .parent(chat)
                .build());

    List<BatchResult<SessionMutationOutcome>> results =
        control.mutateAll(
            SessionVerb.DELETE,
            Stream.of(child, chat)
                .map(ref -> SessionMutation.builder(ref).keepBackup(true).build())
                .toList());

    SessionBackup backup = control.backups().get(0);
    assertThat(results)
        .extracting(result -> result.orElseThrow().backup().orElseThrow())
        .containsExactly(backup, backup);
    assertThat(control.plan(SessionVerb.RESTORE, SessionMutation.of(chat)).affected())
        .extracting(SessionRow::ref)
        .containsExactly(child);
    assertThat(control.restore(backup).affected()).containsExactly(child);
    assertThat(control.find(child).orElseThrow().parent()).contains(chat);
  }

  @Test
  void aTrashThatFailsHalfwayNamesItsBackupAndARepeatKeepsToIt() {
    harness.misbehave(DoorFault.FAILS_HALFWAY);
    assertThatThrownBy(this::trash)
        .isInstanceOfSatisfying(
            SessionControlException.class,
            e -> assertThat(e.notices()).extracting(Notice::code).contains(Notice.BACKUP_KEPT));
    harness.behave();

    assertThat(List.of(trash())).isEqualTo(control.backups());
  }

  @Test
  void aChildThatKeepsABackupGoesBeforeAParentThatKeepsNone() {
    SessionRef child =
        harness.add(
            SessionRow.builder(SessionRef.of(HarnessId.CODEX, "child"), Instant.EPOCH)
                .parent(chat)
                .build());

    control
        .mutateAll(
            SessionVerb.DELETE,
            List.of(
                SessionMutation.of(chat), SessionMutation.builder(child).keepBackup(true).build()))
        .forEach(BatchResult::orElseThrow);

    assertThat(control.backups()).extracting(backup -> backup.row().ref()).containsExactly(child);
  }

  @Test
  void whatHalfARestoreLeftNeverBecomesTheNewestBackup() {
    List<String> said = texts(chat);
    SessionBackup backup = trash();
    harness.misbehave(DoorFault.FAILS_HALFWAY);
    assertThatThrownBy(() -> control.restore(backup)).hasMessageContaining("lacks its transcript");
    harness.behave();

    assertThat(control.backupIfChanged(chat)).isEmpty();
    assertThat(control.backup(chat)).isEqualTo(backup);
    control.mutate(SessionVerb.RESTORE, SessionMutation.of(chat));
    assertThat(texts(chat)).isEqualTo(said);
    assertThat(control.backup(chat)).isNotEqualTo(backup);
  }

  @Test
  void aTurnAfterAFailedTrashIsInTheNextBackup() {
    harness.misbehave(DoorFault.CLAIMS_SUCCESS);
    assertThatThrownBy(this::trash).isInstanceOf(SessionControlException.class);
    harness.behave();
    say(SessionEntry.Kind.USER, "one more thing");

    control.restore(trash());

    assertThat(texts(chat)).endsWith("one more thing");
  }

  @Test
  void aCutBackupIsNeitherRestoredNorPassedOverForAnOlderOne() throws IOException {
    SessionBackup older = control.backup(chat);
    Path file = Path.of(trash().path());
    byte[] whole = Files.readAllBytes(file);

    for (int length : new int[] {0, 10, whole.length / 2, whole.length - 1}) {
      Files.write(file, Arrays.copyOf(whole, length));
      assertRefused("is cut short");
    }
    List<Notice> unreadable = new ArrayList<>();
    assertThat(control.backups(unreadable::add)).containsExactly(older);
    assertThat(unreadable).singleElement().asString().contains(file.toString());
  }

  @Test
  void noChangeOfOneByteRestoresAnythingElse() throws IOException {
    List<String> said = texts(chat);
    SessionBackup backup = trash();
    Path file = Path.of(backup.path());
    byte[] whole = Files.readAllBytes(file);
    int refused = 0;

    for (int at = 0; at < whole.length; at += 3) {
      byte[] changed = whole.clone();
      changed[at] ^= 0x41;
      Files.write(file, changed);
      try {
        assertThat(control.restore(backup).row()).contains(backup.row());
        assertThat(texts(chat)).isEqualTo(said);
        control.delete(chat);
      } catch (SessionControlException e) {
        assertThat(e.reason()).as(e.getMessage()).isEqualTo(Reason.BAD_ARGUMENT);
        assertThat(control.find(chat)).isEmpty();
        refused++;
      }
    }

    assertThat(refused).isGreaterThan(whole.length / 6);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0/entries.jsonl | typo | TYPO | false | does not match its checksum",
        "manifest.json | Fix the | Break the | false | its manifest does not match",
        "manifest.json | \"format_version\":1 | \"format_version\":2 | false | of a later format:"
            + " version 2",
        "manifest.json | \"name\":\"count\" | \"name\":\"../count\" | true | no plain relative"
            + " path",
        "manifest.json | \"name\":\"count\" | \"name\":\"/etc/count\" | true | no plain relative"
            + " path",
        "manifest.json | \"size_bytes\":0 | \"size_bytes\":99000000000 | true | the limit of 64"
            + " GiB",
        "manifest.json | 0/parts/count | 0/parts/gone | true | is missing",
        "manifest.json | memory-1 | memory-9 | true | not of codex memory-1",
      })
  void anAlteredBackupRestoresNothingAndSaysWhy(
      String entry, String old, String changed, boolean isResigned, String why) throws IOException {
    rewrite(
        trash(),
        entries -> {
          assertThat(entries.get(entry)).contains(old);
          entries.put(entry, entries.get(entry).replace(old, changed));
          if (isResigned) {
            entries.put("manifest.sha256", Sha256.of(entries.get(MANIFEST)));
          }
        });

    assertRefused(why);
  }

  @Test
  void anEntryThatTheManifestDoesNotNameIsRefused() throws IOException {
    rewrite(trash(), entries -> entries.put("../../.bashrc", "echo"));

    assertRefused("does not name");
  }

  @Test
  void aBackupThatWasRepackedAndRenamedStillRestores() throws IOException {
    control.backup(chat);
    say(SessionEntry.Kind.USER, "after the older backup");
    SessionBackup backup = trash();
    rewrite(backup, entries -> entries.put(ENTRIES, entries.remove(ENTRIES)));
    Path file = Path.of(backup.path());
    Files.move(file, file.resolveSibling("my copy (1).zip"));

    SessionMutationOutcome outcome = control.mutate(SessionVerb.RESTORE, SessionMutation.of(chat));

    assertThat(outcome.backup().orElseThrow().id()).isEqualTo("my copy (1)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../other", "/etc/passwd", "a\\b", "", ".hidden"})
  void anIdIsNeverAPath(String id) {
    SessionBackup real = control.backup(chat);
    SessionBackup forged = SessionBackup.of(id, real.path(), 0, real.createdAt(), real.row());

    assertThatThrownBy(() -> control.discard(forged))
        .hasMessageContaining("is not the id of a backup");
    assertThatThrownBy(() -> control.restore(forged))
        .hasMessageContaining("is not the id of a backup");
  }

  @Test
  void aHandOverHasTheMessagesAloneAndItsPlanSaysSo() {
    SessionMutation handOver = SessionMutation.builder(chat).to(HarnessId.PI).cwd(home).build();

    SessionPlan plan = control.plan(SessionVerb.FORK, handOver);
    SessionMutationOutcome outcome =
        control.mutate(SessionVerb.FORK, handOver.toBuilder().expecting(plan).build());

    assertThat(plan.warnings()).singleElement().asString().contains("1 tool call");
    assertThat(plan.reversible()).as("with no delete in pi").isFalse();
    assertThat(outcome.harness()).isEqualTo(HarnessId.PI);
    assertThat(texts(outcome.ref())).containsExactly("why \ud83d é?", "Let me look.\n\nA typo.");
  }

  @Test
  void anArgumentOfAnotherVerbIsRefused() {
    assertThatThrownBy(
            () ->
                control.mutate(
                    SessionVerb.ARCHIVE, SessionMutation.builder(chat).keepBackup(true).build()))
        .hasMessage("Only a delete takes keepBackup.");
    assertThatThrownBy(
            () -> control.mutate(SessionVerb.DELETE, SessionMutation.builder(chat).upTo(1).build()))
        .hasMessage("Only a fork takes to or upTo.");
    assertThatThrownBy(
            () ->
                control.mutate(
                    SessionVerb.DELETE, SessionMutation.builder(chat).backupId("b").build()))
        .hasMessage("Only a restore takes a backup.");
  }

  private void say(SessionEntry.Kind kind, String text) {
    harness.addEntry(chat, SessionEntry.builder(kind, text).build());
  }

  private List<String> texts(SessionRef ref) {
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      return entries.map(SessionEntry::text).toList();
    }
  }

  private SessionBackup trash() {
    return control
        .mutate(SessionVerb.DELETE, SessionMutation.builder(chat).keepBackup(true).build())
        .backup()
        .orElseThrow();
  }

  private void assertRefused(String why) {
    assertThatThrownBy(() -> control.mutate(SessionVerb.RESTORE, SessionMutation.of(chat)))
        .hasMessageContaining(why)
        .isInstanceOfSatisfying(
            SessionControlException.class, e -> assertThat(e.effect()).isEqualTo(Effect.NONE));
    assertThat(control.list(SessionQuery.builder().build()).sessions()).isEmpty();
  }

  private static void rewrite(SessionBackup backup, Consumer<Map<String, String>> change)
      throws IOException {
    Map<String, String> entries = new LinkedHashMap<>();
    try (ZipFile zip = new ZipFile(backup.path())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        entries.put(entry.getName(), new String(zip.getInputStream(entry).readAllBytes(), UTF_8));
      }
    }
    change.accept(entries);
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(Path.of(backup.path())))) {
      for (Map.Entry<String, String> entry : entries.entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue().getBytes(UTF_8));
      }
    }
  }
}
