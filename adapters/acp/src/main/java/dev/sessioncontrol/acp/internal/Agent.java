package dev.sessioncontrol.acp.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.BuiltIn;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.ProgramSearch;
import dev.sessioncontrol.support.internal.harness.Home;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * An agent as the caller has named it. It is its own home, since only it knows where its store is.
 *
 * @param variables its own, which may hold secrets
 * @param reads whether conversations may be loaded
 */
public record Agent(
    HarnessId id, List<String> command, Map<String, String> variables, boolean reads)
    implements Home {

  public Agent {
    command = List.copyOf(command);
    variables = Map.copyOf(variables);
    Checks.require(
        !BuiltIn.HARNESSES.contains(id),
        "%s is the id of a built-in harness. Choose another, such as %s-acp.".formatted(id, id));
    Checks.require(
        !command.isEmpty() && !command.get(0).isBlank(), "The command of " + id + " is empty.");
    String program = command.get(0);
    Checks.require(
        new ProgramSearch(Map.of()).isBareName(program)
            || Checks.path("The program of " + id, program).isAbsolute(),
        "The program of "
            + id
            + " is a relative path, which would run what a project holds. Give an absolute path,"
            + " or a name on the PATH.");
  }

  /** Returns the refusal of a method that the agent does not announce. */
  SessionControlException lacks(String method) {
    return SessionControlException.of(
        Reason.NO_DOOR,
        "%s does not announce %s. Use the agent itself, or its own adapter if it has one."
            .formatted(id, method));
  }

  @Override
  public String location() {
    return "the agent's own list";
  }

  @Override
  public String lockKey() {
    return id.value();
  }

  @Override
  public List<Path> storePaths() {
    return List.of();
  }

  @Override
  public Map<String, String> resumeVariables() {
    return Map.of();
  }

  @Override
  public Proof.Source source() {
    return Proof.Source.HARNESS;
  }

  /** Leaves out the arguments and the variables. */
  @Override
  public String toString() {
    return id + ": " + command.get(0);
  }
}
