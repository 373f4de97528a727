package dev.sessioncontrol.it;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.remote.RemoteSessionControl;
import dev.sessioncontrol.testkit.HarnessFixture;
import dev.sessioncontrol.testkit.SessionControlContract;
import java.io.IOException;
import java.nio.file.Path;

/** The contract on real Codex, through a remote control and the CLI jar's {@code serve --stdio}. */
class RemoteCodexContractIT extends SessionControlContract {
  @Override
  protected HarnessFixture newFixture(Path emptyFolder) throws IOException {
    return new Remote(new RealCodex(emptyFolder, RealCodex.CURRENT));
  }

  private record Remote(RealCodex codex) implements HarnessFixture {
    @Override
    public SessionControl open() {
      return RemoteSessionControl.overCommand(
              ServeIT.serve(codex.lab, "--stdio"), codex.lab.environment)
          .build();
    }

    @Override
    public SessionRef create(String title) throws IOException {
      return codex.create(title);
    }

    @Override
    public SessionRef unknown() {
      return codex.unknown();
    }

    @Override
    public Stored stored(SessionRef ref) throws Exception {
      return codex.stored(ref);
    }

    @Override
    public String fingerprint(SessionRef ref) throws Exception {
      return codex.fingerprint(ref);
    }

    @Override
    public void breakStore() throws IOException {
      codex.breakStore();
    }

    @Override
    public void close() {
      codex.close();
    }
  }
}
