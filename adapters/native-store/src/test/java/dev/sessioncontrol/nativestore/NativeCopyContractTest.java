package dev.sessioncontrol.nativestore;

import dev.sessioncontrol.testkit.CopyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.nio.file.Path;

class NativeCopyContractTest extends CopyContract {
  @Override
  protected SafetyFixture newFixture(Path emptyFolder) {
    return new NativeFixture(emptyFolder);
  }
}
