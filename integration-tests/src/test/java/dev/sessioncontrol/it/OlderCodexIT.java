package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionDoor.Kind;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OlderCodexIT {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"CLI", "RPC"})
  void version140DoesEveryVerb(Kind door) throws Exception {
    try (RealCodex codex = new RealCodex(folder, "0.140.0");
        SessionControl control = codex.lab.control().preferredDoor(HarnessId.CODEX, door).build()) {
      List<SessionRef> family = codex.createWithChild();
      SessionRef parent = family.get(0);
      SessionRef fork = codex.fork(parent);

      assertThat(control.rename(parent, "named").row().flatMap(SessionRow::title))
          .contains("named");
      SessionMutationOutcome archived = control.archive(parent);
      assertThat(archived.door().kind()).isEqualTo(door);
      assertThat(archived.affected()).containsExactly(family.get(1));
      assertThat(codex.ownListing(true)).containsOnlyKeys(family);

      assertThat(control.unarchive(parent).affected())
          .as("this version leaves the child archived")
          .isEmpty();
      assertThat(codex.stored(family.get(1))).isEqualTo(Stored.ARCHIVED);

      assertThat(control.delete(parent).affected()).containsExactly(family.get(1));
      assertThat(codex.ownListing(false))
          .as("its forks are copies, and block nothing")
          .containsOnlyKeys(fork);
      assertThat(codex.ownListing(true)).isEmpty();
    }
  }

  @Test
  void version140TakesNoLockSoItsUseIsUnknownEvenInAHomeThatHasLocks() throws Exception {
    try (RealCodex codex = new RealCodex(folder, "0.140.0");
        SessionControl control = codex.open()) {
      SessionRef thread = codex.create("hello");
      Files.createDirectory(codex.home.resolve("thread-writer-locks"));
      codex.startUsing(thread);

      assertThat(control.plan(SessionVerb.DELETE, SessionMutation.of(thread)).notices())
          .extracting(Notice::code)
          .containsExactly(Notice.USE_UNKNOWN);
    }
  }

  @Test
  void version135ArchivesByRpcAndIsTooOldToDelete() throws Exception {
    try (RealCodex codex = new RealCodex(folder, "0.135.0");
        SessionControl control = codex.open()) {
      List<SessionRef> family = codex.createWithChild();
      SessionRef thread = family.get(0);

      assertThat(control.archive(thread).door().kind()).isEqualTo(Kind.RPC);
      assertThat(codex.ownListing(true)).containsOnlyKeys(family);
      control.unarchive(thread);
      assertThat(Lab.failure(Reason.TOO_OLD, Effect.NONE, () -> control.delete(thread)))
          .hasMessageContainingAll("0.135.0", "0.140.0");
      assertThat(codex.lab.cli("delete", "codex", thread.id(), "--yes").exitCode()).isEqualTo(3);
      assertThat(codex.stored(thread)).isEqualTo(Stored.ACTIVE);
    }
  }
}
