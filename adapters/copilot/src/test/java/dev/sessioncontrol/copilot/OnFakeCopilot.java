package dev.sessioncontrol.copilot;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a fake Copilot and a control on it. */
abstract class OnFakeCopilot {
  FakeCopilot copilot;
  SessionControl control;
  SessionRef ref;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    copilot = new FakeCopilot(folder);
    control = copilot.open();
    ref = copilot.create("a title");
  }

  @AfterEach
  void close() throws IOException {
    control.close();
    copilot.close();
  }
}
