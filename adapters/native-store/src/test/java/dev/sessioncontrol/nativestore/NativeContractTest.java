package dev.sessioncontrol.nativestore;

import dev.sessioncontrol.testkit.HarnessFixture;
import dev.sessioncontrol.testkit.SessionControlContract;
import java.nio.file.Path;

class NativeContractTest extends SessionControlContract {
  @Override
  protected HarnessFixture newFixture(Path emptyFolder) {
    return new NativeFixture(emptyFolder);
  }
}
