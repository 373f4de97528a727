package dev.sessioncontrol.acp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an agent, and a control on it that may not read. */
abstract class OnFakeAgent {
  static final SessionQuery ALL = SessionQuery.builder().build();

  FakeAgent agent;
  SessionControl control;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    agent = new FakeAgent(folder);
    control = agent.open();
  }

  @AfterEach
  void close() throws IOException {
    control.close();
    agent.close();
  }

  void use(AcpAdapter adapter) {
    control.close();
    control = agent.open(adapter);
  }

  static SessionControlException failure(Reason reason, Effect effect, Executable call) {
    SessionControlException error = assertThrows(SessionControlException.class, call);
    assertThat(List.of(error.reason(), error.effect()))
        .as(error.getMessage())
        .containsExactly(reason, effect);
    return error;
  }
}
