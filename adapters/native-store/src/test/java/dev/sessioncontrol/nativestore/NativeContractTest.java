package dev.sessioncontrol.nativestore;

import dev.sessioncontrol.testkit.SafetyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.nio.file.Path;

class NativeContractTest extends SafetyContract {
  @Override
  protected SafetyFixture newFixture(Path emptyFolder) {
    return new NativeFixture(emptyFolder);
  }
}
