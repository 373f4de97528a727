package dev.sessioncontrol.qwen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a fake Qwen Code and a control on it. */
abstract class OnFakeQwen {
  FakeQwen qwen;
  SessionControl control;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    qwen = new FakeQwen(folder);
    control = qwen.open();
  }

  @AfterEach
  void close() throws IOException {
    control.close();
    qwen.close();
  }

  static SessionControlException fails(Reason reason, Executable call) {
    SessionControlException error = assertThrows(SessionControlException.class, call);
    assertThat(error.reason()).as(error.getMessage()).isEqualTo(reason);
    assertThat(error.effect()).isEqualTo(Effect.NONE);
    return error;
  }

  SessionPage page() {
    return control.list(SessionQuery.builder().children(true).build());
  }

  List<String> entries(SessionRef ref) {
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      return entries.map(entry -> entry.kind() + ": " + entry.text()).toList();
    }
  }
}
