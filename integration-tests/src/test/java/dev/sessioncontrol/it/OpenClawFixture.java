package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.openclaw.OpenClawAdapter;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The gateway is shared, so nothing may harm its store, and each test's titles are freed again. */
final class OpenClawFixture implements SafetyFixture {
  private final RealOpenClaw openClaw;
  private final Path home;
  private final List<SessionRef> created = new ArrayList<>();

  OpenClawFixture(RealOpenClaw openClaw, Path home) {
    this.openClaw = openClaw;
    this.home = home;
  }

  @Override
  public HarnessAdapter adapter() {
    return new OpenClawAdapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return openClaw
        .lab
        .control()
        .environment(Map.of("HOME", home.toString()))
        .home(HarnessId.OPENCLAW, openClaw.stateFolder())
        .adapters(adapter)
        .build();
  }

  @Override
  public SessionRef create(String title) throws Exception {
    SessionRef ref = openClaw.create();
    openClaw.call("sessions.patch", Map.of("key", ref.id(), "label", title));
    created.add(ref);
    return ref;
  }

  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws Exception {
    openClaw.model.script.when(prompt, Script.Reply.text(answer));
    openClaw.say(ref, prompt);
  }

  @Override
  public SessionRef unknown() {
    return SessionRef.of(HarnessId.OPENCLAW, "agent:main:unknown", "main");
  }

  @Override
  public Stored stored(SessionRef ref) throws Exception {
    JsonNode row = openClaw.describe(ref);
    if (row.isNull()) {
      return Stored.ABSENT;
    }
    return row.path("archived").asBoolean() ? Stored.ARCHIVED : Stored.ACTIVE;
  }

  @Override
  public String fingerprint(SessionRef ref) throws Exception {
    JsonNode row = openClaw.describe(ref);
    return List.of(
            row.path("label"), row.path("updatedAt"), new OpenClawHistory(openClaw, ref).own())
        .toString();
  }

  @Override
  public void startUsing(SessionRef ref) {
    throw shared();
  }

  @Override
  public void breakStore() {
    throw shared();
  }

  @Override
  public boolean moveStoreAside() {
    throw shared();
  }

  @Override
  public boolean upgradeStore() {
    throw shared();
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return List.of(Map.of("OPENCLAW_STATE_DIR", openClaw.stateFolder().toString()));
  }

  @Override
  public void close() throws IOException {
    try {
      for (SessionRef ref : created) {
        openClaw.answers("sessions.delete", Map.of("key", ref.id()));
      }
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  private static UnsupportedOperationException shared() {
    return new UnsupportedOperationException("Other tests use this gateway too.");
  }
}
