package dev.sessioncontrol.testkit;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.nio.file.Path;

/** An adapter that only reads passes the suite too. */
class NoDoorContractTest extends SafetyContract {
  @Override
  protected SafetyFixture newFixture(Path emptyFolder) {
    return new InMemoryFixture() {
      @Override
      public HarnessAdapter adapter() {
        return new HarnessAdapter() {
          @Override
          public HarnessId id() {
            return harness.id();
          }

          @Override
          public Harness open(HarnessContext context) {
            return harness.open(context);
          }
        };
      }
    };
  }
}
