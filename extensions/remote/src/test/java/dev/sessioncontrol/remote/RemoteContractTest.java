package dev.sessioncontrol.remote;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.testkit.CopyContract;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.InMemoryFixture;
import dev.sessioncontrol.testkit.SafetyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The contracts, through a remote control on each transport. */
class RemoteContractTest {
  @Nested
  class OverHttp extends SafetyContract {
    @Override
    protected SafetyFixture newFixture(Path emptyFolder) {
      return new Fixture(Served.Transport.HTTP, emptyFolder, DoorFault.HANGS);
    }
  }

  @Nested
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "no server listens on a socket there")
  class OverTheSocket extends SafetyContract {
    @Override
    protected SafetyFixture newFixture(Path emptyFolder) {
      return new Fixture(Served.Transport.SOCKET, emptyFolder);
    }
  }

  @Nested
  class OverACommand extends SafetyContract {
    @Override
    protected SafetyFixture newFixture(Path emptyFolder) {
      return new Fixture(Served.Transport.COMMAND, emptyFolder);
    }
  }

  @Nested
  class CopiesOverHttp extends CopyContract {
    @Override
    protected SafetyFixture newFixture(Path emptyFolder) {
      return new Fixture(Served.Transport.HTTP, emptyFolder);
    }
  }

  @Nested
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "no server listens on a socket there")
  class CopiesOverTheSocket extends CopyContract {
    @Override
    protected SafetyFixture newFixture(Path emptyFolder) {
      return new Fixture(Served.Transport.SOCKET, emptyFolder);
    }
  }

  @Nested
  class CopiesOverACommand extends CopyContract {
    @Override
    protected SafetyFixture newFixture(Path emptyFolder) {
      return new Fixture(Served.Transport.COMMAND, emptyFolder);
    }
  }

  private static final class Fixture extends InMemoryFixture {
    private final List<Served> servers = new ArrayList<>();
    private final Served.Transport transport;
    private final Path folder;
    private final Set<DoorFault> faults;

    /** A fault that costs a timeout is tried on one transport. */
    Fixture(Served.Transport transport, Path folder, DoorFault... slowFaults) {
      this.transport = transport;
      this.folder = folder;
      this.faults = EnumSet.of(DoorFault.CLAIMS_SUCCESS, slowFaults);
    }

    @Override
    protected Map<String, String> environment() {
      return Map.of("HOME", folder.toString());
    }

    @Override
    public SessionControl open(HarnessAdapter adapter) {
      try {
        Served served = new Served(transport, folder, super.open(adapter));
        servers.add(served);
        return served.remote.build();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public Set<DoorFault> faults() {
      return faults;
    }

    @Override
    public void close() throws IOException {
      for (Served served : servers) {
        served.close();
      }
    }
  }
}
