package dev.sessioncontrol.opencoderuns;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The server and the runs. */
public final class RunListing {
  private record Fields(RunServer server, List<Run> runs, List<String> problems) {}

  private final Fields fields;

  private RunListing(Fields fields) {
    this.fields = fields;
  }

  /** Returns a listing of a server and its runs, with a line for each problem that was met. */
  public static RunListing of(RunServer server, List<Run> runs, List<String> problems) {
    return new RunListing(
        new Fields(requireNonNull(server, "server"), List.copyOf(runs), List.copyOf(problems)));
  }

  /** Returns the configured server. A run on another one has the status that its own gives. */
  public RunServer server() {
    return fields.server;
  }

  /**
   * Returns each branch's run unless its conversation is deleted, and any replaced one that is
   * still working, newest first.
   */
  public List<Run> runs() {
    return fields.runs;
  }

  /**
   * Returns a line for each state file that could not be read, each server that refused, and each
   * run that waits for a permission.
   */
  public List<String> problems() {
    return fields.problems;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RunListing that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "RunListing[" + fields.server + ", " + fields.runs + ", " + fields.problems + "]";
  }
}
