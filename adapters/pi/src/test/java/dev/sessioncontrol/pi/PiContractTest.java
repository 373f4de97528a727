package dev.sessioncontrol.pi;

import dev.sessioncontrol.testkit.HarnessFixture;
import dev.sessioncontrol.testkit.SessionControlContract;
import java.io.IOException;
import java.nio.file.Path;

class PiContractTest extends SessionControlContract {
  @Override
  protected HarnessFixture newFixture(Path emptyFolder) throws IOException {
    return new FakePi(emptyFolder);
  }
}
