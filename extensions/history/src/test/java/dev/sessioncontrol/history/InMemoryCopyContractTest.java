package dev.sessioncontrol.history;

import dev.sessioncontrol.testkit.CopyContract;
import dev.sessioncontrol.testkit.InMemoryFixture;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.nio.file.Path;
import java.util.Map;

class InMemoryCopyContractTest extends CopyContract {
  @Override
  protected SafetyFixture newFixture(Path emptyFolder) {
    return new InMemoryFixture() {
      @Override
      protected Map<String, String> environment() {
        return Map.of("HOME", emptyFolder.toString());
      }
    };
  }
}
