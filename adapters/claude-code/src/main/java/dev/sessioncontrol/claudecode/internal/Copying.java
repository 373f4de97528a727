package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.ScratchHome;
import dev.sessioncontrol.host.internal.files.StateFiles;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/**
 * Has {@code claude} store a transcript as a new conversation, whose id is chosen here. It saves
 * one only once something is added, so each copy ends in a note that says where it is from.
 */
abstract class Copying extends AbstractAttempt<ClaudeCodeHome> {
  private static final String DRAFT = "transcript.jsonl";

  private final SessionRef copy =
      SessionRef.of(HarnessId.CLAUDE_CODE, UUID.randomUUID().toString());
  private final Headless claude;
  private final Path cwd;

  /** Takes the folder that the copy is to have. */
  Copying(Change<ClaudeCodeHome> change, Headless claude, Path cwd) {
    super(change);
    this.claude = claude;
    this.cwd = cwd;
  }

  /** Returns whether Claude Code is known to leave out the start of the transcript. */
  boolean isAbridged() {
    return false;
  }

  /** Returns the door that copies a file, and leaves that as it is. */
  final Door copying(Path transcript) {
    Door door =
        claude.door(
            cwd,
            List.of(
                "--resume", transcript.toString(), "--fork-session", "--session-id", copy.id()));
    return Door.of(
        door.ran(),
        (halfway, deadline) -> {
          Receipt receipt = door.open(halfway, deadline);
          return receipt.status() == Receipt.Status.NOT_SENT ? receipt : receipt.creating(copy);
        });
  }

  /** Does the same for a transcript that is first written to a temporary file. */
  final Door copying(Function<Deadline, StateFiles.Content> transcript) {
    return Door.of(
        copying(Path.of(DRAFT)).ran(),
        (halfway, deadline) -> {
          try (ScratchHome scratch = ScratchHome.create()) {
            return copying(scratch.write(DRAFT, transcript.apply(deadline)))
                .open(halfway, deadline);
          } catch (IOException e) {
            return Receipt.notSent(
                Reason.DOOR_FAILED,
                "Cannot write a temporary transcript: " + FileErrors.why(e) + ".");
          } catch (SessionControlException e) {
            return Receipt.notSent(e);
          }
        });
  }

  @Override
  protected final void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    Projects.of(home)
        .newestTranscript(copy.id())
        .ifPresent(file -> snapshot.add(file.observe(home).abridged(isAbridged()).build()));
  }
}
