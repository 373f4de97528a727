package com.example.notes;

import dev.sessioncontrol.testkit.HarnessFixture;
import dev.sessioncontrol.testkit.SessionControlContract;
import java.io.IOException;
import java.nio.file.Path;

class NotesContractTest extends SessionControlContract {
  @Override
  protected HarnessFixture newFixture(Path emptyFolder) throws IOException {
    return new NotesFixture(emptyFolder);
  }
}
