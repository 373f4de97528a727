package dev.sessioncontrol.claudecode;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a fake home and a control on it. */
abstract class OnFakeClaude {
  @TempDir Path folder;
  @AutoClose FakeClaude claude;
  SessionControl control;

  @BeforeEach
  void open() throws IOException {
    claude = new FakeClaude(folder);
    control = claude.open();
  }

  @AfterEach
  void close() {
    control.close();
  }

  /** Takes up a change of the environment. */
  void reopen() {
    control.close();
    control = claude.open();
  }

  SessionPage page() {
    return control.list(SessionQuery.builder().state(SessionQuery.State.ALL).build());
  }

  SessionRow listed(SessionRef ref) {
    return page().sessions().stream().filter(row -> row.ref().equals(ref)).findAny().orElseThrow();
  }

  String title(SessionRef ref) {
    return listed(ref).title().orElseThrow();
  }
}
