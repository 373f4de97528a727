package dev.sessioncontrol.opencoderuns.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.host.internal.process.ProcessIdentity;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunStatus;
import dev.sessioncontrol.support.internal.Json;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A run's state file.
 *
 * @param driverStart tells the driver from a later process with its id
 */
public record SavedRun(Run run, @Nullable String driverStart) {
  static final Pattern SESSION_ID = Pattern.compile("ses[A-Za-z0-9_-]{1,100}");

  static SavedRun of(Members state) {
    String id = state.text("sessionID");
    if (!SESSION_ID.matcher(id).matches()) {
      throw state.wrong("sessionID", "an id of OpenCode's, which starts with ses");
    }
    return new SavedRun(
        Run.builder(
                id,
                state.text("branch"),
                state.path("dir"),
                state.url("url"),
                state.time("startedAt"))
            .code(state.optionalText("code"))
            .issue(state.has("issue") ? state.number("issue") : null)
            .purpose(state.optionalText("purpose"))
            .model(state.optionalText("model"))
            .driverPid(state.has("driverPid") ? Long.valueOf(state.number("driverPid")) : null)
            .logPath(state.has("logPath") ? state.path("logPath") : null)
            .stoppedAt(state.has("stoppedAt") ? state.time("stoppedAt") : null)
            .build(),
        state.optionalText("driverStart"));
  }

  public static ObjectNode toJson(Run run) {
    return Json.object()
        .put("version", Members.VERSION)
        .put("code", run.code().orElse(null))
        .put("issue", run.issue().orElse(null))
        .put("purpose", run.purpose().orElse(null))
        .put("branch", run.branch())
        .put("dir", run.cwd().toString())
        .put("sessionID", run.session())
        .put("url", run.url().toString())
        .put("model", run.model().orElse(null))
        .put("driverPid", run.driverPid().orElse(null))
        .put("logPath", run.logPath().map(Path::toString).orElse(null))
        .put("startedAt", run.startedAt().toString())
        .put("stoppedAt", run.stoppedAt().map(Instant::toString).orElse(null));
  }

  ObjectNode toJson() {
    return toJson(run).put("driverStart", driverStart);
  }

  Optional<ProcessIdentity> liveDriver() {
    return run.driverPid()
        .map(pid -> new ProcessIdentity(pid, driverStart))
        .filter(ProcessIdentity::isAlive);
  }

  /** Returns the run with its status, given whether it works or that its server does not say. */
  Run withStatus(Optional<Boolean> working) {
    RunStatus status =
        run.stoppedAt().isPresent()
            ? RunStatus.STOPPED
            : working
                .map(yes -> yes ? RunStatus.WORKING : RunStatus.IDLE)
                .orElse(RunStatus.UNKNOWN);
    return run.toBuilder().status(status).build();
  }
}
