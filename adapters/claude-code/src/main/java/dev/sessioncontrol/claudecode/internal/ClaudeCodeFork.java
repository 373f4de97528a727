package dev.sessioncontrol.claudecode.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Forks a conversation in its own folder. For a cut, {@code claude} is given the start of the
 * transcript, since by itself it cannot go back beyond a compaction.
 */
final class ClaudeCodeFork extends Copying {
  private final ForkSource source;
  private @Nullable Cut cut;

  ClaudeCodeFork(Change<ClaudeCodeHome> change, Headless claude, ForkSource source) {
    super(
        change,
        claude.noting("This conversation was forked from " + change.id() + "."),
        folderOf(source.row()));
    this.source = source;
    source.requireWholeTurns();
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    TranscriptFile file =
        Projects.of(home)
            .newestTranscript(change.id())
            .orElseThrow(() -> Refs.gone(source.row().ref()));
    cut = Cut.find(file.path(), source.messagesLeftOut(), deadline);
    snapshot.add(file.observe(home).activity(Registry.turn(home, change.id())).build());
    if (cut.isCompacted()) {
      snapshot.notice(
          Notice.NOT_COPIED,
          "The fork starts at the last compaction, as a resume does. Earlier messages stay in the"
              + " source alone.");
    }
    if (cut.isDamaged()) {
      snapshot.notice(
          Notice.NOT_COPIED,
          "The transcript has a record that is damaged or lost, and the fork may start after"
              + " that.");
    }
    if (Stream.of("subagents", "tool-results")
        .map(file.folder()::resolve)
        .anyMatch(StoreFiles::exists)) {
      snapshot.notice(
          Notice.NOT_COPIED,
          "Subagents' transcripts and the saved output of tools stay in "
              + file.folder()
              + ", and go when the source is deleted.");
    }
  }

  @Override
  protected Door door() {
    Cut found = requireNonNull(cut);
    return found.isWhole()
        ? copying(found.file())
        : copying(deadline -> out -> found.writeTo(out, deadline));
  }

  @Override
  boolean isAbridged() {
    Cut found = requireNonNull(cut);
    return found.isCompacted() || found.isDamaged();
  }

  /** A fork belongs to the folder that {@code claude} runs in. */
  private static Path folderOf(SessionRow source) {
    return source
        .cwd()
        .map(StoreFiles::path)
        .filter(folder -> folder.isAbsolute() && Files.isDirectory(folder))
        .orElseThrow(
            () ->
                SessionControlException.of(
                    Reason.BLOCKED,
                    "claude forks a conversation in its folder, and "
                        + source
                            .cwd()
                            .map(folder -> Text.quoted(folder) + " is gone. Make it again first.")
                            .orElse("this one names none.")));
  }
}
