package dev.sessioncontrol.it;

import dev.sessioncontrol.testkit.CopyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Path;

class KimiCopyContractIT extends CopyContract {
  @Override
  protected SafetyFixture newFixture(Path emptyFolder) throws IOException {
    return new RealKimi(emptyFolder);
  }
}
