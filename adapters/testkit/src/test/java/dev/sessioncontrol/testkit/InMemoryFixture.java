package dev.sessioncontrol.testkit;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.spi.Trace;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

class InMemoryFixture implements HarnessFixture {
  final InMemoryHarness harness = InMemoryHarness.of(HarnessId.of("memory"));

  @Override
  public SessionControl open() {
    return LocalSessionControl.builder().environment(Map.of()).adapters(harness).build();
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
        .store()
        .get(ref)
        .map(
            stored ->
                stored.transcript() == Trace.Place.of(stored.row().archived())
                    ? Stored.valueOf(stored.transcript().name())
                    : Stored.TORN)
        .orElse(Stored.ABSENT);
  }

  @Override
  public String fingerprint(SessionRef ref) {
    return harness.store().get(ref) + " " + harness.row(ref).flatMap(SessionRow::title);
  }

  @Override
  public void breakStore() {
    harness.setReadable(false);
  }

  @Override
  public Set<DoorFault> faults() {
    return EnumSet.allOf(DoorFault.class);
  }

  @Override
  public void misbehave(DoorFault fault) {
    harness.misbehave(fault);
  }

  @Override
  public void behave() {
    harness.behave();
  }
}
