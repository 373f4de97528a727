package dev.sessioncontrol.kimi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a fake Kimi Code, and a control on it. */
abstract class OnFakeKimi {
  FakeKimi kimi;
  SessionControl control;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    kimi = new FakeKimi(folder);
    kimi.environment.put("KIMI_CODE_PASSWORD", "the user's own");
    control = kimi.open();
  }

  @AfterEach
  void close() throws IOException {
    control.close();
    kimi.close();
  }

  List<SessionEntry> entries(SessionRef ref) {
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      return entries.toList();
    }
  }

  List<String> shown(SessionRef ref) {
    return entries(ref).stream().map(entry -> entry.kind() + " " + entry.text()).toList();
  }

  static SessionControlException failure(Reason reason, Executable call) {
    SessionControlException error = assertThrows(SessionControlException.class, call);
    assertThat(error.reason()).as(error.getMessage()).isEqualTo(reason);
    return error;
  }
}
