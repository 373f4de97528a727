package dev.sessioncontrol.it;

import dev.sessioncontrol.testkit.SafetyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** OpenCode 2 on a store that it has upgraded, with sessions from version 1. */
class UpgradedOpenCode2ContractIT extends SafetyContract {
  private static OriginalSession original;

  @BeforeAll
  static void makeOriginal(@TempDir Path folder) throws Exception {
    original = OriginalSession.ofUpgradedStore(folder);
  }

  @Override
  protected SafetyFixture newFixture(Path emptyFolder) throws IOException {
    return new CopiedOpenCode2(emptyFolder, original);
  }
}
