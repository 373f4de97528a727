package dev.sessioncontrol.codex;

import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.testkit.SafetyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Path;

class CodexRpcContractTest extends SafetyContract {
  @Override
  protected SafetyFixture newFixture(Path emptyFolder) throws IOException {
    CodexFixture fixture = new CodexFixture(emptyFolder);
    fixture.door = SessionDoor.Kind.RPC;
    return fixture;
  }
}
