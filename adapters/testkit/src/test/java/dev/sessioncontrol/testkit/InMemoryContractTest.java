package dev.sessioncontrol.testkit;

import java.nio.file.Path;

class InMemoryContractTest extends SessionControlContract {
  @Override
  protected HarnessFixture newFixture(Path emptyFolder) {
    return new InMemoryFixture();
  }
}
