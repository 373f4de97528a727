package dev.sessioncontrol.gemini;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.support.fixtures.Calls;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a generated home and a control on it. */
abstract class OnFakeGemini {
  static final String ID = "abcdef01-0000-4000-8000-000000000000";
  static final SessionRef REF = GeminiFixture.ref(ID);

  @AutoClose GeminiFixture home;
  SessionControl control;

  @BeforeEach
  final void open(@TempDir Path folder) throws IOException {
    home = new GeminiFixture(folder);
    control = home.open();
  }

  @AfterEach
  final void close() {
    control.close();
  }

  static SessionControlException failure(Reason reason, Executable call) {
    return Calls.failure(reason, Effect.NONE, call);
  }

  /** Writes a conversation as releases before JSON lines did. */
  static Path writeLegacy(Path file, String id, JsonNode... messages) throws IOException {
    ObjectNode whole = GeminiFixture.header(id);
    whole.putArray("messages").addAll(List.of(messages));
    return GeminiFixture.write(file, whole.toPrettyString());
  }
}
