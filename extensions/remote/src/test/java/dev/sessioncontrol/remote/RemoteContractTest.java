package dev.sessioncontrol.remote;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.json.SessionJson;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.HarnessFixture;
import dev.sessioncontrol.testkit.InMemoryHarness;
import dev.sessioncontrol.testkit.SessionControlContract;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Nested;

/** The contract, through a remote control on each transport. */
class RemoteContractTest {
  @Nested
  class OverHttp extends SessionControlContract {
    @Override
    protected HarnessFixture newFixture(Path emptyFolder) throws IOException {
      return new Fixture(Served.Transport.HTTP, emptyFolder, DoorFault.HANGS);
    }
  }

  @Nested
  class OverTheSocket extends SessionControlContract {
    @Override
    protected HarnessFixture newFixture(Path emptyFolder) throws IOException {
      return new Fixture(Served.Transport.SOCKET, emptyFolder);
    }
  }

  @Nested
  class OverACommand extends SessionControlContract {
    @Override
    protected HarnessFixture newFixture(Path emptyFolder) throws IOException {
      return new Fixture(Served.Transport.COMMAND, emptyFolder);
    }
  }

  private static final class Fixture implements HarnessFixture {
    private final InMemoryHarness harness = InMemoryHarness.of(HarnessId.of("memory"));
    private final Served served;
    private final Set<DoorFault> faults;

    /** A fault that costs a timeout is tried on one transport. */
    Fixture(Served.Transport transport, Path folder, DoorFault... slowFaults) throws IOException {
      this.served = new Served(transport, folder, harness);
      this.faults = EnumSet.of(DoorFault.CLAIMS_SUCCESS, slowFaults);
    }

    @Override
    public SessionControl open() {
      return served.remote.build();
    }

    @Override
    public SessionRef create(String title) {
      return harness.add(title);
    }

    @Override
    public SessionRef unknown() {
      return SessionRef.of(harness.id(), "unknown");
    }

    @Override
    public Stored stored(SessionRef ref) {
      return harness
          .row(ref)
          .map(row -> row.archived() ? Stored.ARCHIVED : Stored.ACTIVE)
          .orElse(Stored.ABSENT);
    }

    @Override
    public String fingerprint(SessionRef ref) {
      return harness.row(ref).map(SessionJson::write).orElse("");
    }

    @Override
    public void breakStore() {
      harness.setReadable(false);
    }

    @Override
    public Set<DoorFault> faults() {
      return faults;
    }

    @Override
    public void misbehave(DoorFault fault) {
      harness.misbehave(fault);
    }

    @Override
    public void behave() {
      harness.behave();
    }

    @Override
    public void close() throws IOException {
      served.close();
    }
  }
}
