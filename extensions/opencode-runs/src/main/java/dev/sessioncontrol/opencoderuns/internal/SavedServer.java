package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.host.internal.process.ProcessIdentity;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.opencoderuns.RunServer;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state file of a server that we started.
 *
 * @param database where it keeps its conversations; null if that is not known
 */
record SavedServer(
    ServerAddress address,
    URI url,
    ProcessIdentity process,
    Instant startedAt,
    Path logPath,
    @Nullable Path database) {
  static SavedServer of(Members state) {
    return new SavedServer(
        new ServerAddress(state.text("hostname"), state.number("port")),
        state.url("url"),
        new ProcessIdentity(state.number("pid"), state.optionalText("pidStart")),
        state.time("startedAt"),
        state.path("logPath"),
        state.has("database") ? state.path("database") : null);
  }

  JsonMap toJson() {
    return JsonMap.of("version", Members.VERSION)
        .with("url", url)
        .with("hostname", address.hostname())
        .with("port", address.port())
        .with("pid", process.pid())
        .withOrNull("pidStart", process.start())
        .with("startedAt", startedAt)
        .with("logPath", logPath)
        .with("database", Optional.ofNullable(database));
  }

  boolean isAlive() {
    return process.isAlive();
  }

  RunServer.Builder describe() {
    return RunServer.builder(url).pid(process.pid()).logPath(logPath);
  }
}
