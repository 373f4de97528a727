package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.supervisor.Registration;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.Supervisor;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real agents that, once they have started, no longer show the program that started them. */
class SupervisedAgentsIT {
  @TempDir Path folder;

  @Test
  void kimiIsKnownByTheNameThatItTakes() throws Exception {
    try (RealKimi kimi = new RealKimi(folder)) {
      launchAndDiscover(kimi.lab, HarnessId.KIMI, "kimi-code");
    }
  }

  @Test
  void vibeIsKnownByTheProgramThatItTurnsInto() throws Exception {
    try (RealVibe vibe = new RealVibe(folder)) {
      launchAndDiscover(vibe.lab, HarnessId.VIBE, "vibe-rs");
    }
  }

  private void launchAndDiscover(Lab lab, HarnessId harness, String laterName) throws Exception {
    try (RealTmux tmux = new RealTmux(lab);
        Supervisor launcher = tmux.supervisor();
        Supervisor stranger =
            Supervisor.builder(lab.environment).stateFolder(folder.resolve("stranger")).build()) {
      SupervisedSession launched =
          launcher.register(Registration.builder("demo").cwd(lab.project).harness(harness).build());
      Path name = Path.of("/proc/" + launched.pid().orElseThrow() + "/comm");
      Lab.await("its later name", () -> Files.readString(name).strip().equals(laterName));

      assertThat(stranger.discover().adopted())
          .singleElement()
          .returns(launched.harness(), SupervisedSession::harness)
          .returns(launched.pid(), SupervisedSession::pid);
    }
  }
}
