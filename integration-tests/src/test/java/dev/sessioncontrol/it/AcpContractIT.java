package dev.sessioncontrol.it;

import dev.sessioncontrol.testkit.SafetyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.nio.file.Path;

class AcpContractIT extends SafetyContract {
  @Override
  protected SafetyFixture newFixture(Path emptyFolder) throws Exception {
    return new GooseOverAcp(emptyFolder);
  }
}
