package dev.sessioncontrol.claudecode;

import dev.sessioncontrol.testkit.HarnessFixture;
import dev.sessioncontrol.testkit.SessionControlContract;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

@DisabledOnOs(OS.WINDOWS)
class ClaudeCodeContractTest extends SessionControlContract {
  @Override
  protected HarnessFixture newFixture(Path emptyFolder) throws IOException {
    return new FakeClaude(emptyFolder);
  }
}
