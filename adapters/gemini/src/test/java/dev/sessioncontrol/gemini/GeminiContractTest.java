package dev.sessioncontrol.gemini;

import dev.sessioncontrol.testkit.SafetyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "the door that deletes needs a named pipe")
class GeminiContractTest extends SafetyContract {
  @Override
  protected SafetyFixture newFixture(Path emptyFolder) throws IOException {
    return new GeminiFixture(emptyFolder);
  }
}
