package dev.sessioncontrol.openclaw;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** The contract's view of a fake OpenClaw. */
final class OpenClawFixture implements SafetyFixture {
  private final FakeOpenClaw openClaw;
  private final StateFolder state;
  private final boolean throughGateway;

  OpenClawFixture(Path home, boolean throughGateway) throws IOException {
    this.openClaw = new FakeOpenClaw(home);
    this.state = openClaw.state;
    this.throughGateway = throughGateway;
    openClaw.installProgram();
  }

  @Override
  public HarnessAdapter adapter() {
    return new OpenClawAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return openClaw.builder(throughGateway).adapters(adapter).build();
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) {
    state.addEvent(ref.id(), StateFolder.message("user", prompt));
    state.addEvent(ref.id(), StateFolder.message("assistant", answer));
    state.save(ref.id(), state.entry(ref.id()).orElseThrow());
  }

  @Override
  public void pin(SessionRef ref) {
    state.save(ref.id(), state.entry(ref.id()).orElseThrow().put("pinnedAt", 1));
  }

  @Override
  public void startUsing(SessionRef ref) {
    openClaw.gateway.sessions.running.add(ref.id());
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    Files.move(state.database("main"), state.path.resolve("aside"));
    return true;
  }

  /** A gateway reads its own store, whatever the generation. */
  @Override
  public boolean upgradeStore() {
    if (!throughGateway) {
      state.sql("main", "CREATE TABLE session_nodes_v2 (session_key)");
    }
    return !throughGateway;
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    String port = Integer.toString(openClaw.gateway.port());
    return List.of(
        Map.of("OPENCLAW_STATE_DIR", state.path.toString(), "OPENCLAW_GATEWAY_PORT", port),
        Map.of("OPENCLAW_HOME", state.path.getParent().toString(), "OPENCLAW_GATEWAY_PORT", port));
  }

  @Override
  public List<SessionMutation> throughOtherDoors(SessionVerb verb, SessionMutation mutation) {
    return Stream.of("ws://127.0.0.1:", "http://localhost:")
        .map(
            start ->
                mutation.toBuilder()
                    .baseUrl(URI.create(start + openClaw.gateway.port()))
                    .credentials(Credentials.bearer(FakeGateway.SECRET))
                    .build())
        .toList();
  }

  @Override
  public boolean remembers(SessionRef ref, String prompt) {
    return state.messages(ref.id()).toString().contains(prompt);
  }

  @Override
  public SessionRef create(String title) {
    return state.add("agent:main:dashboard:" + UUID.randomUUID(), title);
  }

  @Override
  public SessionRef unknown() {
    return StateFolder.ref("agent:main:unknown");
  }

  @Override
  public Stored stored(SessionRef ref) {
    return state
        .entry(ref.id())
        .map(entry -> entry.has("archivedAt") ? Stored.ARCHIVED : Stored.ACTIVE)
        .orElseGet(() -> state.hasTranscript(ref.id()) ? Stored.TORN : Stored.ABSENT);
  }

  @Override
  public String fingerprint(SessionRef ref) {
    return state.entry(ref.id()).map(Json::write) + " " + state.hasTranscript(ref.id());
  }

  @Override
  public void breakStore() {
    state.corrupt("main");
  }

  /** Half a delete shows only in the state folder: a gateway tells of the row alone. */
  @Override
  public Set<DoorFault> faults() {
    return throughGateway
        ? EnumSet.complementOf(EnumSet.of(DoorFault.FAILS_HALFWAY))
        : EnumSet.allOf(DoorFault.class);
  }

  @Override
  public void misbehave(DoorFault fault) {
    openClaw.gateway.fault = fault;
  }

  @Override
  public void behave() {
    openClaw.gateway.fault = null;
  }

  @Override
  public void close() {
    openClaw.close();
  }
}
