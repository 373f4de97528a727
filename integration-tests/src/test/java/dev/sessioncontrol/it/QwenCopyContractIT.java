package dev.sessioncontrol.it;

import dev.sessioncontrol.testkit.CopyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Path;

class QwenCopyContractIT extends CopyContract {
  @Override
  protected boolean cutsForks() {
    return false;
  }

  @Override
  protected SafetyFixture newFixture(Path emptyFolder) throws IOException {
    return new RealQwen(emptyFolder);
  }
}
