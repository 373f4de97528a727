package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.UserFolders;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Environment;
import dev.sessioncontrol.internal.ProgramSearch;
import dev.sessioncontrol.spi.HarnessContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The supervisor's settings: each is what its builder was given, or else the environment's. */
public record Settings(
    Map<String, String> environment,
    @Nullable Path givenStateFolder,
    @Nullable Path givenTmux,
    @Nullable Path givenSocket,
    Map<HarnessId, Path> programs,
    Duration timeout) {

  Path stateFolder() {
    // A relative XDG_STATE_HOME counts here, since 0.1.0 kept its registry there. The scripts never
    // work the folder out: each launch hands it to them.
    return Optional.ofNullable(givenStateFolder)
        .or(() -> path(Variables.STATE_FOLDER))
        .or(
            () ->
                path("XDG_STATE_HOME")
                    .or(new UserFolders(environment)::state)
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
    return Program.tool(environment, "tmux", Optional.ofNullable(givenTmux));
  }

  /** Finds a harness's program. An unknown id is never taken for a program's name. */
  Program program(HarnessId harness) {
    HarnessContext context =
        HarnessContext.builder(harness)
            .environment(environment)
            .program(programs.get(harness))
            .build();
    String variable = ProgramSearch.variableFor(harness.value());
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
    return new Environment(environment).path(variable);
  }

  /** Leaves out the environment, which holds secrets. */
  @Override
  public String toString() {
    return "Settings";
  }
}
