package dev.sessioncontrol.vibe;

import dev.sessioncontrol.SessionControl;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a fake Vibe and a control on it. */
abstract class OnFakeVibe {
  FakeVibe vibe;
  SessionControl control;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    vibe = new FakeVibe(folder);
    control = vibe.open();
  }

  @AfterEach
  void close() throws IOException {
    control.close();
    vibe.close();
  }
}
