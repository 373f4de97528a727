package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.host.internal.process.ProcessIdentity;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunStatus;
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

  public static JsonMap toJson(Run run) {
    return JsonMap.of("version", Members.VERSION)
        .withOrNull("code", run.code())
        .withOrNull("issue", run.issue())
        .withOrNull("purpose", run.purpose())
        .with("branch", run.branch())
        .with("dir", run.cwd())
        .with("sessionID", run.session())
        .with("url", run.url())
        .withOrNull("model", run.model())
        .withOrNull("driverPid", run.driverPid())
        .withOrNull("logPath", run.logPath())
        .with("startedAt", run.startedAt())
        .withOrNull("stoppedAt", run.stoppedAt());
  }

  JsonMap toJson() {
    return toJson(run).withOrNull("driverStart", driverStart);
  }

  Optional<ProcessIdentity> liveDriver() {
    return run.driverPid()
        .map(pid -> new ProcessIdentity(pid, driverStart))
        .filter(ProcessIdentity::isAlive);
  }

  Run with(RunStatus status) {
    return run.toBuilder().status(status).build();
  }
}
