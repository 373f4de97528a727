package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.http.Endpoint;
import dev.sessioncontrol.support.internal.http.Http;
import java.net.URI;

/** What every operation works with. */
public record Workplace(Settings settings, Http http) {
  StateFolder state() {
    return new StateFolder(settings.stateFolder());
  }

  ServerClient client(URI url) {
    return new ServerClient(http, new Endpoint(ServerAddress.toReach(url), settings.credentials()));
  }

  Program program() {
    return Program.locate(settings.context(), "opencode");
  }

  Launcher launcher() {
    return new Launcher(program(), settings.context().environment());
  }

  /** Returns the deadline of a step that begins now. */
  Deadline step() {
    return Deadline.after(settings.timeout());
  }
}
