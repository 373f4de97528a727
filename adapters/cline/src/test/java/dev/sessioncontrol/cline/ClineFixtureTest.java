package dev.sessioncontrol.cline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a fake Cline, and a control on it. */
abstract class ClineFixtureTest {

  static final SessionQuery ALL = SessionQuery.builder().harnesses(HarnessId.CLINE).build();

  @TempDir Path folder;
  FakeCline cline;
  SessionControl control;
  SessionRef ref;

  @BeforeEach
  final void open() throws IOException {
    cline = new FakeCline(folder);
    control = cline.open();
    ref = cline.create("target");
  }

  @AfterEach
  final void close() throws IOException {
    control.close();
    cline.close();
  }

  static SessionControlException assertFails(Reason reason, Executable call) {
    SessionControlException error = assertThrows(SessionControlException.class, call);
    assertThat(error.reason()).as(error.getMessage()).isEqualTo(reason);
    return error;
  }
}
