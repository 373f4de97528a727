package dev.sessioncontrol.opencoderuns;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The server and the runs. */
public final class RunListing {
  private final RunServer server;
  private final List<Run> runs;
  private final List<String> problems;

  private RunListing(RunServer server, List<Run> runs, List<String> problems) {
    this.server = requireNonNull(server, "server");
    this.runs = List.copyOf(runs);
    this.problems = List.copyOf(problems);
  }

  public static RunListing of(RunServer server, List<Run> runs, List<String> problems) {
    return new RunListing(server, runs, problems);
  }

  /** Returns the configured server. A run on another one has the status that its own gives. */
  public RunServer server() {
    return server;
  }

  /** Returns each branch's run, and any replaced one that is still working, newest first. */
  public List<Run> runs() {
    return runs;
  }

  /** Returns a line for each state file that could not be read, and each server that refused. */
  public List<String> problems() {
    return problems;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RunListing that
        && server.equals(that.server)
        && runs.equals(that.runs)
        && problems.equals(that.problems);
  }

  @Override
  public int hashCode() {
    return Objects.hash(server, runs, problems);
  }

  @Override
  public String toString() {
    return "RunListing[" + server + ", " + runs + ", " + problems + "]";
  }
}
