package dev.sessioncontrol.supervisor;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.server.ServerMethod;
import dev.sessioncontrol.supervisor.internal.MpmMethods;
import java.util.List;

/**
 * Offers a supervisor through a server. It needs {@code session-control-server} on the class path.
 */
public final class SupervisorMethods {
  private SupervisorMethods() {}

  /**
   * Returns the 16 {@code mpm.*} methods, with their routes. The supervisor stays the caller's to
   * close, and to make {@linkplain Supervisor#listen listen} for agents' own hooks.
   */
  public static List<ServerMethod> of(Supervisor supervisor) {
    return new MpmMethods(requireNonNull(supervisor, "supervisor")).all();
  }
}
