package dev.sessioncontrol.openclaw;

import dev.sessioncontrol.testkit.CopyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;

class OpenClawCopyContractTest {
  @Nested
  class InTheStateFolder extends CopyContract {
    @Override
    protected SafetyFixture newFixture(Path emptyFolder) throws IOException {
      return new OpenClawFixture(emptyFolder, false);
    }
  }

  @Nested
  class ThroughTheGateway extends CopyContract {
    @Override
    protected SafetyFixture newFixture(Path emptyFolder) throws IOException {
      return new OpenClawFixture(emptyFolder, true);
    }
  }
}
