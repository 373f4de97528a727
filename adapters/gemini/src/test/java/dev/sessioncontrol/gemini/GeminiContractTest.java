package dev.sessioncontrol.gemini;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.nio.file.Path;
import dev.sessioncontrol.testkit.SessionControlContract;
import java.io.IOException;

class GeminiContractTest extends SessionControlContract {
  @Override
  protected HarnessFixture newFixture(Path emptyFolder) throws IOException {
    return new GeminiFixture(emptyFolder);
  }
}
