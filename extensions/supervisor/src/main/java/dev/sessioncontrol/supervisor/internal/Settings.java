package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.HarnessContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the builder was given, with the environment's defaults. */
public record Settings(
    Map<String, String> environment,
    @Nullable Path givenStateFolder,
    @Nullable Path givenTmux,
    @Nullable Path givenSocket,
    Map<HarnessId, Path> programs,
    Duration timeout) {
  private static final HarnessId TMUX = HarnessId.of("tmux");

  Path stateFolder() {
    return Optional.ofNullable(givenStateFolder)
        .or(() -> path(Variables.STATE_FOLDER))
        .or(
            () ->
                path("XDG_STATE_HOME")
                    .or(() -> path("HOME").map(home -> home.resolve(".local/state")))
                    .map(state -> state.resolve("session-control/supervisor")))
        .orElseThrow(
            () ->
                Checks.badArgument(
                    "The supervisor has no state folder. Set HOME or "
                        + Variables.STATE_FOLDER
                        + "."));
  }

  Optional<Path> socket() {
    return Optional.ofNullable(givenSocket).or(() -> path("SESSION_CONTROL_TMUX_SOCKET"));
  }

  Program tmux() {
    return Program.locate(context(TMUX, givenTmux), "tmux");
  }

  /** Finds a harness's program. An unknown id is never taken for a program's name. */
  Program program(HarnessId harness) {
    HarnessContext context = context(harness, programs.get(harness));
    String variable =
        "SESSION_CONTROL_" + harness.value().toUpperCase(Locale.ROOT).replace('-', '_') + "_BIN";
    Optional<String> name = Agents.programOf(harness);
    if (name.isEmpty() && context.program().isEmpty() && context.variable(variable).isEmpty()) {
      throw SessionControlException.of(
          Reason.UNKNOWN_HARNESS,
          "No program is known for "
              + harness
              + ". Set "
              + variable
              + ", or launch one of: "
              + Agents.known()
              + ".");
    }
    return Program.locate(context, name.orElse(harness.value()));
  }

  Optional<Path> path(String variable) {
    return context(TMUX, null).pathVariable(variable);
  }

  private HarnessContext context(HarnessId id, @Nullable Path program) {
    return HarnessContext.builder(id).environment(environment).program(program).build();
  }

  /** Leaves out the environment, which holds secrets. */
  @Override
  public String toString() {
    return "Settings";
  }
}
