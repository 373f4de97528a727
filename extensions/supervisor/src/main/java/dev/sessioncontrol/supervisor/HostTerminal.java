package dev.sessioncontrol.supervisor;

import java.util.Map;
import java.util.UUID;

/**
 * A launch in a terminal that the host runs itself, and whose output it passes on.
 *
 * <p>The library and test fakes implement it. A later release adds only default methods.
 */
public interface HostTerminal extends AutoCloseable {
  /** Returns the id of the launch's session. */
  UUID id();

  /**
   * Returns the variables to add to the terminal's environment. One is the launch token, so keep
   * them out of files and argument lists. A restored terminal has none: only a hash was saved.
   */
  Map<String, String> environment();

  /**
   * Reads the terminal's next output, in pieces of any size. If that completes the shell's
   * command-finished mark, the launch is retired before this returns. Begin once the agent's
   * command is entered, since some shells print the mark before their first prompt.
   */
  void feed(byte[] output, int offset, int length);

  /** Adds another key for the same pane, as when it moves to another tab. */
  void addAlias(String paneKey);

  /** Tells that the pane has ended: the launch is retired, and its session dropped. */
  @Override
  void close();
}
