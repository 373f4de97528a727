package dev.sessioncontrol.hermes;

import dev.sessioncontrol.testkit.HarnessFixture;
import dev.sessioncontrol.testkit.SessionControlContract;
import java.io.IOException;
import java.nio.file.Path;

class HermesContractTest extends SessionControlContract {
  @Override
  protected HarnessFixture newFixture(Path emptyFolder) throws IOException {
    return new FakeHermes(emptyFolder);
  }
}
