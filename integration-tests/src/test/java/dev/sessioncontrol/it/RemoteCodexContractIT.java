package dev.sessioncontrol.it;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.remote.RemoteSessionControl;
import dev.sessioncontrol.server.SessionServer;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.testkit.SafetyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The contract on real Codex, through a remote control and the CLI jar's {@code serve --stdio}. The
 * cases that wrap the adapter have a server in this process, on a socket.
 */
class RemoteCodexContractIT extends SafetyContract {
  @Override
  protected SafetyFixture newFixture(Path emptyFolder) throws IOException {
    return new Remote(emptyFolder);
  }

  private static final class Remote extends RealCodex {
    private final Path socket;
    private final Deque<Runnable> served = new ArrayDeque<>();

    Remote(Path folder) throws IOException {
      super(folder, CURRENT);
      socket = folder.resolve("s");
    }

    @Override
    public SessionControl open() {
      return RemoteSessionControl.overCommand(ServeIT.serve(lab, "--stdio"), lab.environment)
          .build();
    }

    @Override
    public SessionControl open(HarnessAdapter adapter) {
      SessionControl local = super.open(adapter);
      served.push(local::close);
      SessionServer server = SessionServer.builder(local).build();
      served.push(server::close);
      try {
        server.listen(socket);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return RemoteSessionControl.overSocket(socket).build();
    }

    @Override
    public void close() {
      served.forEach(Runnable::run);
      super.close();
    }
  }
}
