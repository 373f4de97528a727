package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.store.Leftovers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What Claude Code keeps of a conversation outside its project, where the SDK deletes nothing. */
final class KeptCopies {
  /** Each place in the home, with {@code %s} for the id, and what it holds. */
  private static final List<Map.Entry<String, String>> PLACES =
      List.of(
          Map.entry("file-history/%s", "earlier versions of the files that it edited"),
          Map.entry("tasks/%s", "its tasks"),
          Map.entry("todos/%1$s-agent-%1$s.json", "its tasks"),
          Map.entry("image-cache/%s", "the images that were pasted"),
          Map.entry("uploads/%s", "the files that were uploaded"),
          Map.entry("session-env/%s", "the variables that its hooks set"),
          Map.entry("debug/%s.txt", "its debug log"));

  private KeptCopies() {}

  static void name(
      Change<ClaudeCodeHome> change, List<TranscriptFile> transcripts, Snapshot.Builder snapshot) {
    ClaudeCodeHome home = change.home();
    String id = change.id();
    Leftovers leftovers = new Leftovers(ClaudeCodeHarness.NAME, snapshot, change.batch());
    for (Map.Entry<String, String> place : PLACES) {
      leftovers.ifFilled(home.folder().resolve(place.getKey().formatted(id)), place.getValue());
    }
    leftovers.ifMentions(home.folder().resolve("history.jsonl"), id, "the prompts that were typed");
    for (Path job : change.batch().once(Jobs.class, home.folder(), () -> new Jobs(home)).of(id)) {
      leftovers.ifFilled(job, "the prompt and the progress of its background job");
    }
    for (TranscriptFile transcript : transcripts) {
      scratchFolder(home, transcript)
          .ifPresent(
              scratch -> {
                leftovers.ifFilled(
                    scratch.resolve("tasks"), "the output of its background commands");
                leftovers.ifFilled(scratch.resolve("scratchpad"), "its scratch files");
              });
    }
  }

  /** It lies in the temporary folder, under the number of the user. Windows has no such number. */
  private static Optional<Path> scratchFolder(ClaudeCodeHome home, TranscriptFile transcript) {
    Map<String, String> variables = home.environment().variables();
    String temporary =
        variables.getOrDefault("CLAUDE_CODE_TMPDIR", variables.getOrDefault("TMPDIR", "/tmp"));
    try {
      Object user = Files.getAttribute(transcript.path(), "unix:uid");
      return Optional.of(
          Path.of(temporary, "claude-" + user)
              .resolve(home.store().relativize(transcript.folder())));
    } catch (IOException | UnsupportedOperationException | InvalidPathException e) {
      return Optional.empty();
    }
  }
}
