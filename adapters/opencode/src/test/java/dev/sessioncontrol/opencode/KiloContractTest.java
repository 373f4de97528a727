package dev.sessioncontrol.opencode;

import dev.sessioncontrol.testkit.SafetyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Path;

class KiloContractTest extends SafetyContract {
  @Override
  protected SafetyFixture newFixture(Path emptyFolder) throws IOException {
    return new FakeOpenCode(emptyFolder, new KiloAdapter());
  }
}
