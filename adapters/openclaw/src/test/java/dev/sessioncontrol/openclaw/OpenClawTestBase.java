package dev.sessioncontrol.openclaw;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a fake OpenClaw of its own. */
abstract class OpenClawTestBase {
  @TempDir Path home;
  @AutoClose FakeOpenClaw openClaw;
  StateFolder state;
  FakeGateway gateway;

  @BeforeEach
  final void start() throws IOException {
    openClaw = new FakeOpenClaw(home);
    state = openClaw.state;
    gateway = openClaw.gateway;
  }
}
