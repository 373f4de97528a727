package dev.sessioncontrol.claudecode;

import static dev.sessioncontrol.claudecode.FakeClaude.lines;
import static dev.sessioncontrol.claudecode.FakeClaude.message;
import static dev.sessioncontrol.claudecode.FakeClaude.prompt;
import static dev.sessioncontrol.claudecode.FakeClaude.write;
import static dev.sessioncontrol.support.fixtures.Calls.failure;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ClaudeCodeCopyTest extends OnFakeClaude {
  private int records;

  @Test
  void aRestoreKeepsTheTimeUnlessTheSweepIsNear() throws IOException {
    SessionRef ref = claude.create("one");
    Instant then = age(claude.transcript(ref), 25);
    write(claude.home.resolve("settings.json"), "{\"cleanupPeriodDays\":40}");
    SessionMutation trash = SessionMutation.builder(ref).keepBackup(true).build();
    SessionBackup backup = control.mutate(SessionVerb.DELETE, trash).backup().orElseThrow();

    assertThat(control.restore(backup).notices()).isEmpty();
    assertThat(listed(ref).updatedAt()).isEqualTo(then);

    control.delete(ref);
    write(claude.home.resolve("settings.json"), "{}");
    assertThat(control.plan(SessionVerb.RESTORE, SessionMutation.of(ref)).notices())
        .singleElement()
        .asString()
        .contains(Notice.WILL_EXPIRE, "30 days", "settings.json");
    control.restore(backup);
    assertThat(listed(ref).updatedAt()).isAfter(then.plus(Duration.ofDays(24)));
  }

  @Test
  void ofTwoOldTranscriptsBothComeBackAndTheNewerStaysTheNewer() throws IOException {
    SessionRef ref = claude.create("newer");
    Path older =
        write(
            claude.project.resolveSibling("-z").resolve(ref.id() + ".jsonl"),
            lines(prompt("older")));
    age(claude.transcript(ref), 40);
    age(older, 41);
    SessionBackup backup = control.backup(ref);
    claude.moveStoreAside();

    control.restore(backup);

    assertThat(title(ref)).isEqualTo("newer");
    assertThat(older).exists();
    assertThat(claude.folder(ref).resolve("subagents/agent-1.jsonl")).exists();
  }

  @Test
  void aFileInTheWayOfARestoreIsNotOverwritten() throws IOException {
    SessionRef ref = claude.create("one");
    SessionBackup backup = control.backup(ref);
    Files.delete(claude.transcript(ref));
    Path other = write(claude.folder(ref).resolve("subagents/agent-1.jsonl"), "other");

    failure(Reason.BLOCKED, () -> control.restore(backup));

    assertThat(other).hasContent("other");
    assertThat(claude.transcript(ref)).doesNotExist();
  }

  @Test
  void aTranscriptThatHasMovedIsNotPutBackBesideItself() throws IOException {
    SessionRef ref = claude.create("one");
    SessionBackup backup = control.backup(ref);
    Path elsewhere = Files.createDirectory(claude.project.resolveSibling("-z"));
    Files.move(claude.transcript(ref), elsewhere.resolve(ref.id() + ".jsonl"));

    failure(Reason.BLOCKED, () -> control.restore(backup));

    assertThat(claude.transcript(ref)).doesNotExist();
  }

  @Test
  void aCutLeavesOutALaterCompactionAndGivesClaudeOnlyWhatComesBefore() throws IOException {
    String kept = lines(next(prompt("one")), next(message("assistant", "1")));
    ObjectNode boundary =
        next(Json.object().put("type", "system").put("subtype", "compact_boundary"));
    boundary.putNull("parentUuid").put("logicalParentUuid", "r2");
    SessionRef ref =
        claude.store(
            kept
                + lines(
                    boundary,
                    next(prompt("summary").put("isCompactSummary", true)),
                    next(prompt("two")),
                    next(message("assistant", "2"))));
    List<String> given = new CopyOnWriteArrayList<>();
    claude.claudeProgram.onRun(
        run ->
            given.add(
                Files.readString(
                    Path.of(run.arguments().get(run.arguments().indexOf("--resume") + 1)))));

    assertThat(control.plan(SessionVerb.FORK, upTo(ref, 4)).notices().toString())
        .contains("compaction");
    assertThat(control.plan(SessionVerb.FORK, upTo(ref, 2)).notices().toString())
        .doesNotContain("compaction");
    failure(Reason.NOT_VERIFIED, () -> control.mutate(SessionVerb.FORK, upTo(ref, 2)));

    assertThat(given).containsExactly(kept);
  }

  @Test
  void aCutWithinATurnOrARecordIsRefused() throws IOException {
    ObjectNode both = next(prompt(""));
    ArrayNode parts = both.withObject("/message").putArray("content");
    parts.addObject().put("type", "text").put("text", "one");
    parts.addObject().put("type", "image");
    parts.addObject().put("type", "text").put("text", "two");
    SessionRef ref = claude.store(both, next(message("assistant", "1")));

    assertThat(failure(Reason.BAD_ARGUMENT, () -> control.mutate(SessionVerb.FORK, upTo(ref, 1))))
        .hasMessageContaining("as one");
    assertThat(failure(Reason.BAD_ARGUMENT, () -> control.mutate(SessionVerb.FORK, upTo(ref, 2))))
        .hasMessageContaining("whole turns");
    assertThat(claude.claudeProgram.runs()).isEmpty();
  }

  @Test
  void aForksPlanNamesALostRecord() throws IOException {
    SessionRef ref =
        claude.store(
            next(prompt("one")),
            next(message("assistant", "1")),
            next(prompt("two")).put("parentUuid", "lost"));

    assertThat(control.plan(SessionVerb.FORK, SessionMutation.of(ref)).notices().toString())
        .contains("damaged or lost");
  }

  @Test
  void aConversationWhoseFolderIsGoneIsNotForkedElsewhere() throws IOException {
    SessionRef ref = claude.create("one");

    assertThat(failure(Reason.BLOCKED, () -> control.fork(ref))).hasMessageContaining("is gone");
  }

  /** Makes a record the child of the one before, in a folder that exists. */
  private ObjectNode next(ObjectNode record) {
    return record
        .put("parentUuid", records == 0 ? null : "r" + records)
        .put("uuid", "r" + ++records)
        .put("cwd", folder.toString());
  }

  private static SessionMutation upTo(SessionRef ref, int message) {
    return SessionMutation.builder(ref).upTo(message).build();
  }

  private static Instant age(Path file, int days) throws IOException {
    Instant then = Instant.now().minus(Duration.ofDays(days)).truncatedTo(ChronoUnit.SECONDS);
    Files.setLastModifiedTime(file, FileTime.from(then));
    return then;
  }
}
