package dev.sessioncontrol.codex;

import dev.sessioncontrol.testkit.SafetyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Path;

class CodexCliContractTest extends SafetyContract {
  @Override
  protected SafetyFixture newFixture(Path emptyFolder) throws IOException {
    return new CodexFixture(emptyFolder);
  }
}
