package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changes sessions beside a real Vibe that stays open, and has it carry on with the copies. */
class VibeIT {
  @Test
  void changesHarmNoOtherSessionAndCopiesResume(@TempDir Path folder) throws Exception {
    try (RealVibe vibe = new RealVibe(folder)) {
      Set<ProcessHandle> before = Set.copyOf(ProcessHandle.current().children().toList());
      SessionRef neighbour = vibe.create("neighbour");
      String untouched = vibe.fingerprint(neighbour);
      String id = vibe.editor().start();
      SessionRef ref = SessionRef.of(HarnessId.VIBE, id);
      vibe.editor().prompt(id, "remember the heron");
      vibe.editor().prompt(id, "remember the otter");

      try (SessionControl control = vibe.open()) {
        SessionRef start = SessionRef.of(HarnessId.VIBE, neighbour.id().substring(0, 8));
        Lab.failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(start));
        assertThat(Lab.failure(Reason.IN_USE, Effect.NONE, () -> control.delete(ref)))
            .hasMessageContaining("Close it there")
            .hasMessageNotContaining("whenBusy");
        Lab.failure(Reason.IN_USE, Effect.NONE, () -> control.archive(ref));
        SessionMutation anyway = SessionMutation.builder(ref).whenBusy(WhenBusy.PROCEED).build();
        assertThat(
                Lab.failure(
                    Reason.IN_USE, Effect.NONE, () -> control.mutate(SessionVerb.DELETE, anyway)))
            .hasMessageContaining("refused session/delete");
        vibe.leave(id);

        SessionRef fork =
            control.mutate(SessionVerb.FORK, SessionMutation.builder(ref).upTo(2).build()).ref();
        assertThat(nextRequest(vibe, fork)).contains("heron").doesNotContain("otter");

        SessionBackup backup =
            control
                .mutate(SessionVerb.DELETE, SessionMutation.builder(ref).keepBackup(true).build())
                .backup()
                .orElseThrow();
        Lab.failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(ref));
        // As on another machine, which has none of the plugins that the session pinned.
        Files.move(vibe.saveDir.resolve("plugins"), vibe.home.resolve("moved"));
        control.restore(backup);
        assertThat(vibe.saveDir.resolve("plugins/blobs")).isNotEmptyDirectory();
        assertThat(nextRequest(vibe, ref)).contains("heron", "otter");
        assertThat(vibe.stored(fork)).isEqualTo(HarnessFixture.Stored.ACTIVE);
      }
      assertThat(vibe.fingerprint(neighbour)).isEqualTo(untouched);
      vibe.endEditor();
      assertThat(ProcessHandle.current().children()).isSubsetOf(before);
    }
  }

  private static String nextRequest(RealVibe vibe, SessionRef ref) throws Exception {
    vibe.editor().replay(ref.id());
    vibe.editor().prompt(ref.id(), "what was it?");
    vibe.leave(ref.id());
    return vibe.model.requests.get(vibe.model.requests.size() - 1).path("messages").toString();
  }
}
