package dev.sessioncontrol.remote;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.json.SessionJson;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.InMemoryHarness;
import dev.sessioncontrol.testkit.SafetyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Nested;

/** The contract, through a remote control on each transport. */
class RemoteContractTest {
  @Nested
  class OverHttp extends SafetyContract {
    @Override
    protected SafetyFixture newFixture(Path emptyFolder) {
      return new Fixture(Served.Transport.HTTP, emptyFolder, DoorFault.HANGS);
    }
  }

  @Nested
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

  private static final class Fixture implements SafetyFixture {
    private final InMemoryHarness harness = InMemoryHarness.of(HarnessId.of("memory"));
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
    public HarnessAdapter adapter() {
      return harness;
    }

    @Override
    public SessionControl open(HarnessAdapter adapter) {
      try {
        Served served = new Served(transport, folder, adapter);
        servers.add(served);
        return served.remote.build();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public SessionRef create(String title) {
      SessionRef ref = harness.add(title);
      harness.setPinned(ref, false);
      return ref;
    }

    @Override
    public void addTurn(SessionRef ref, String prompt, String answer) {
      harness.addMessage(ref, TranscriptMessage.of(TranscriptMessage.Role.USER, prompt, null));
      harness.addMessage(ref, TranscriptMessage.of(TranscriptMessage.Role.ASSISTANT, answer, null));
    }

    @Override
    public void pin(SessionRef ref) {
      harness.setPinned(ref, true);
    }

    @Override
    public void startUsing(SessionRef ref) {
      harness.setActivity(ref, Activity.BUSY);
    }

    /** A reset in memory keeps the messages, and moves only the mark that the adapter reports. */
    @Override
    public boolean remembers(SessionRef ref, String prompt) {
      Deadline deadline = Deadline.after(Duration.ofMinutes(1));
      try (Harness served = harness.open(HarnessContext.builder(harness.id()).build());
          Attempt look =
              served
                  .prepare(
                      SessionVerb.RESET,
                      harness.doors(SessionVerb.RESET).get(0),
                      SessionMutation.of(ref),
                      Batch.ofPlans(1),
                      deadline)
                  .orElseThrow()) {
        return look.before(deadline).target().orElseThrow().resetMark().equals("revision 0");
      }
    }

    @Override
    public boolean moveStoreAside() {
      return false;
    }

    @Override
    public boolean upgradeStore() {
      return false;
    }

    @Override
    public List<Map<String, String>> homeVariables() {
      return List.of();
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
      for (Served served : servers) {
        served.close();
      }
    }
  }
}
