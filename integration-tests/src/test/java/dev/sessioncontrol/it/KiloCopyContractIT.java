package dev.sessioncontrol.it;

import dev.sessioncontrol.testkit.CopyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

class KiloCopyContractIT extends CopyContract {
  private static OriginalSession original;

  @BeforeAll
  static void makeOriginal(@TempDir Path folder) throws Exception {
    original = OriginalSession.shared(new RealKilo(folder));
  }

  @Override
  protected SafetyFixture newFixture(Path emptyFolder) throws Exception {
    return new CopiedOpenCode(new RealKilo(emptyFolder), original);
  }
}
