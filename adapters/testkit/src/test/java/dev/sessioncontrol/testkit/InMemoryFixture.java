package dev.sessioncontrol.testkit;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

public class InMemoryFixture implements SafetyFixture {
  final InMemoryHarness harness = InMemoryHarness.of(HarnessId.of("memory"));

  /** Returns the control's variables. With none, it has no folder for backups. */
  protected Map<String, String> environment() {
    return Map.of();
  }

  @Override
  public HarnessAdapter adapter() {
    return harness;
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return LocalSessionControl.builder().environment(environment()).adapters(adapter).build();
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

  @Override
  public boolean remembers(SessionRef ref, String prompt) {
    return harness.store().get(ref).orElseThrow().revision() == 0;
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
  public SessionRef create(String title) {
    return harness.add(harness.store().newRow().title(title).pinned(false).build());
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
  public Optional<Path> folderForAgent() {
    return Optional.of(Path.of("").toAbsolutePath());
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
