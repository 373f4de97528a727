package dev.sessioncontrol.orchestrator;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.fixtures.Sql;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.SafetyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

class OrchestratorContractTest extends SafetyContract {
  @Override
  protected SafetyFixture newFixture(Path emptyFolder) throws IOException {
    return new Fixture(new FakeHome(emptyFolder, Layout.ROUTING_TABLE));
  }

  private static final class Fixture implements SafetyFixture {
    private static final String PROFILE = "coder";

    private final FakeHome home;
    private final FakeDaemon daemon;
    private final Map<SessionRef, String> surfaces =
        new HashMap<>(Map.of(unknownRef(), surfaceOf("nobody")));

    Fixture(FakeHome home) throws IOException {
      this.home = home;
      this.daemon = new FakeDaemon(home);
    }

    @Override
    public HarnessAdapter adapter() {
      return new OrchestratorAdapter();
    }

    @Override
    public SessionControl open(HarnessAdapter adapter) {
      return home.control().adapters(adapter).build();
    }

    @Override
    public SessionRef create(String title) throws Exception {
      Optional<String> surface = Optional.of(home.start(PROFILE, surfaceOf(title)).surface());
      try (SessionControl control = open()) {
        SessionRef ref =
            FakeHome.allRows(control).stream()
                .filter(row -> row.surface().equals(surface))
                .findFirst()
                .orElseThrow()
                .ref();
        surfaces.put(ref, surface.get());
        return ref;
      }
    }

    @Override
    public SessionRef unknown() {
      return unknownRef();
    }

    @Override
    public String surface(SessionRef ref) {
      return surfaces.get(ref);
    }

    @Override
    public Stored stored(SessionRef ref) {
      return home.live(PROFILE, surface(ref)).isPresent() ? Stored.ACTIVE : Stored.ARCHIVED;
    }

    @Override
    public String fingerprint(SessionRef ref) {
      return home.history(PROFILE, surface(ref)).toString();
    }

    @Override
    public void addTurn(SessionRef ref, String prompt, String answer) throws Exception {
      home.use(home.live(PROFILE, surface(ref)).orElseThrow());
    }

    /** The daemon keeps running turns in memory alone. */
    @Override
    public void startUsing(SessionRef ref) {}

    @Override
    public boolean moveStoreAside() throws IOException {
      Files.move(home.database(PROFILE), home.folder(PROFILE).resolve("aside.db"));
      return true;
    }

    @Override
    public boolean upgradeStore() {
      Sql.run(home.database(PROFILE), "CREATE TABLE gateway_routing_v2 (scope TEXT)");
      return true;
    }

    @Override
    public List<Map<String, String>> homeVariables() {
      return List.of(Map.of("SUPERCODE_ORCHESTRATOR_HOME", home.root.toString()));
    }

    /** With no sound profile left, the whole harness counts as broken. */
    @Override
    public void breakStore() throws IOException {
      for (String profile : List.of("default", PROFILE)) {
        Files.writeString(home.database(profile), "not a database ".repeat(100));
      }
    }

    @Override
    public Set<DoorFault> faults() {
      return EnumSet.allOf(DoorFault.class);
    }

    @Override
    public void misbehave(DoorFault fault) {
      daemon.behaviour =
          switch (fault) {
            case CLAIMS_SUCCESS ->
                call -> call.reply(call.live().orElseThrow().reply(call.reason()));
            case FAILS_HALFWAY -> call -> call.reply(FakeDaemon.error("database or disk is full"));
            case HANGS -> FakeDaemon.Call::hang;
            case FLOODS -> Fixture::flood;
            case LOSES_REPLY -> FakeDaemon.Call::apply;
          };
    }

    @Override
    public void behave() {
      daemon.behaviour = FakeDaemon.SOUND;
    }

    @Override
    public void close() throws IOException {
      try (home) {
        daemon.close();
      }
    }

    private static void flood(FakeDaemon.Call call) throws IOException {
      while (call.channel().isOpen()) {
        call.send("x".repeat(8192));
      }
    }

    private static SessionRef unknownRef() {
      return SessionRef.of(HarnessId.ORCHESTRATOR, "0123456789abcdef", PROFILE);
    }

    private static String surfaceOf(String title) {
      return "loopback|thread|" + title + "|t1|u1";
    }
  }
}
