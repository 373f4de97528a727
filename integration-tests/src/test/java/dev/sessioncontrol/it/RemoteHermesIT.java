package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.remote.RemoteSessionControl;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A LIVE door of real Hermes, whose connection the server holds for a remote caller. */
class RemoteHermesIT {
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  @Test
  void connectsAndResetsOnTheHost(@TempDir Path folder) throws Exception {
    try (RealHermes hermes = new RealHermes(folder);
        ChildProcesses editors = new ChildProcesses();
        SessionControl remote =
            RemoteSessionControl.overCommand(
                    ServeIT.serve(hermes.lab, "--stdio"), hermes.lab.environment)
                .timeout(PATIENCE)
                .build()) {
      SessionRef session;
      try (LiveConnection editor = hermes.startOverAcp(editors)) {
        editor.send("remember the marmalade", PATIENCE);
        session = editor.ref();
      }
      assertThat(remote.transcript(session).messages()).isNotEmpty();

      try (LiveConnection connection = remote.connect(session)) {
        SessionMutationOutcome outcome =
            remote.mutate(
                SessionVerb.RESET, SessionMutation.builder(session).connection(connection).build());

        assertThat(outcome.door()).isEqualTo(SessionDoor.live("/reset"));
        assertThat(outcome.proof().source()).isEqualTo(Proof.Source.STORE);
      }
      assertThat(remote.transcript(session).messages()).isEmpty();
    }
  }
}
