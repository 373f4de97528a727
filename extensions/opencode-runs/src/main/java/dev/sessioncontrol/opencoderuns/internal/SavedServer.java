package dev.sessioncontrol.opencoderuns.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.host.internal.process.ProcessIdentity;
import dev.sessioncontrol.opencoderuns.RunServer;
import dev.sessioncontrol.support.internal.Json;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;

/** The state file of a server that we started. */
record SavedServer(
    ServerAddress address, URI url, ProcessIdentity process, Instant startedAt, Path logPath) {
  static SavedServer of(Members state) {
    return new SavedServer(
        new ServerAddress(state.text("hostname"), state.number("port")),
        state.url("url"),
        new ProcessIdentity(state.number("pid"), state.optionalText("pidStart")),
        state.time("startedAt"),
        state.path("logPath"));
  }

  ObjectNode toJson() {
    return Json.object()
        .put("version", Members.VERSION)
        .put("url", url.toString())
        .put("hostname", address.hostname())
        .put("port", address.port())
        .put("pid", process.pid())
        .put("pidStart", process.start())
        .put("startedAt", startedAt.toString())
        .put("logPath", logPath.toString());
  }

  RunServer.Builder describe() {
    return RunServer.builder(url).pid(process.pid()).logPath(logPath);
  }
}
