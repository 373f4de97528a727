package dev.sessioncontrol.openclaw;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.DoorFault;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import java.util.UUID;

/** The contract's view of a fake OpenClaw. */
final class OpenClawFixture implements HarnessFixture {
  private final FakeOpenClaw openClaw;
  private final StateFolder state;
  private final boolean throughGateway;

  OpenClawFixture(Path home, boolean throughGateway) throws IOException {
    this.openClaw = new FakeOpenClaw(home);
    this.state = openClaw.state;
    this.throughGateway = throughGateway;
  }

  @Override
  public SessionControl open() {
    return openClaw.builder(throughGateway).build();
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
