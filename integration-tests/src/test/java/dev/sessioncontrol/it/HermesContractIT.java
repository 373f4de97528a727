package dev.sessioncontrol.it;

import dev.sessioncontrol.testkit.SafetyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

class HermesContractIT extends SafetyContract {
  @AutoClose private static RealHermes hermes;

  @BeforeAll
  static void startDashboard(@TempDir Path folder) throws Exception {
    hermes = new RealHermes(folder);
    hermes.ownListing("default");
  }

  @Override
  protected SafetyFixture newFixture(Path emptyFolder) throws IOException {
    return new HermesProfile(hermes, emptyFolder);
  }
}
