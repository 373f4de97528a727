package dev.sessioncontrol.testkit;

import java.nio.file.Path;

class InMemoryContractTest extends SafetyContract {
  @Override
  protected SafetyFixture newFixture(Path emptyFolder) {
    return new InMemoryFixture();
  }
}
