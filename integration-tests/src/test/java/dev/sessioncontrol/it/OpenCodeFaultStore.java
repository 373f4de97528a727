package dev.sessioncontrol.it;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** A real OpenCode's sessions, some with a child. The user's own server runs all the while. */
record OpenCodeFaultStore(RealOpenCode openCode) implements FaultStore {
  @Override
  public Lab lab() {
    return openCode.lab;
  }

  @Override
  public HarnessId harness() {
    return HarnessId.OPENCODE;
  }

  @Override
  public List<SessionRef> create(String title, boolean withChild) throws Exception {
    SessionRef session = openCode.create(title);
    return withChild
        ? List.of(
            session,
            openCode
                .server()
                .create(lab().project, Map.of("title", "child", "parentID", session.id())))
        : List.of(session);
  }

  @Override
  public HarnessFixture.Stored stored(SessionRef ref) throws Exception {
    return openCode.stored(ref);
  }

  @Override
  public String fingerprint(SessionRef ref) throws Exception {
    return openCode.fingerprint(ref);
  }

  /** Any write to the database counts, as a query would be too slow to catch a change halfway. */
  @Override
  public Callable<Boolean> changeOf(SessionRef ref) throws IOException {
    Path log = Path.of(openCode.database() + "-wal");
    FileTime written = Files.getLastModifiedTime(log);
    return () -> !Files.getLastModifiedTime(log).equals(written);
  }

  @Override
  public void addTurn(SessionRef ref, String prompt) throws Exception {
    openCode.addTurn(ref, prompt, "ok");
  }

  @Override
  public AutoCloseable lock() throws SQLException {
    return FaultStore.lockDatabase(openCode.database());
  }

  @Override
  public void replaceDatabase() throws Exception {
    openCode.stopServer();
    FaultStore.replaceByCopy(openCode.database());
    openCode.server();
  }

  @Override
  public void close() {
    openCode.close();
  }
}
