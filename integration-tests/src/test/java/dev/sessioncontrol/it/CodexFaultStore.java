package dev.sessioncontrol.it;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;

/** A real Codex's threads, some with a child. */
record CodexFaultStore(RealCodex codex) implements FaultStore {
  @Override
  public Lab lab() {
    return codex.lab;
  }

  @Override
  public HarnessId harness() {
    return HarnessId.CODEX;
  }

  @Override
  public List<SessionRef> create(String title, boolean withChild) throws Exception {
    return withChild ? codex.createWithChild() : List.of(codex.create(title));
  }

  @Override
  public HarnessFixture.Stored stored(SessionRef ref) throws Exception {
    return codex.stored(ref);
  }

  @Override
  public String fingerprint(SessionRef ref) throws Exception {
    return codex.fingerprint(ref);
  }

  @Override
  public Callable<Boolean> changeOf(SessionRef ref) throws IOException {
    List<Path> rollouts = codex.rollouts(ref);
    return () -> !rollouts.stream().allMatch(Files::exists);
  }

  @Override
  public void addTurn(SessionRef ref, String prompt) throws Exception {
    codex.addTurn(ref, prompt, "ok");
  }

  @Override
  public AutoCloseable lock() throws SQLException {
    return FaultStore.lockDatabase(codex.index());
  }

  @Override
  public void replaceDatabase() throws Exception {
    FaultStore.replaceByCopy(codex.index());
  }

  @Override
  public void close() {
    codex.close();
  }
}
