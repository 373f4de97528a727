package dev.sessioncontrol.supervisor.internal;

import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The tmux operations that the supervisor uses. A pane is always named by its id, since tmux
 * matches names by prefix.
 */
interface Tmux extends AutoCloseable {
  /**
   * A listed pane.
   *
   * @param current whether it is the one that its session shows
   */
  record Pane(PaneRef ref, String sessionId, String sessionName, boolean dead, boolean current) {}

  /**
   * Lists every pane of the server at a socket, or for null of the configured one. It fails with
   * {@code UNREACHABLE} if no server runs there.
   */
  List<Pane> panes(@Nullable String socket);

  /** Makes a session whose only pane waits to be {@linkplain #release released}. */
  PaneRef create(String name, Path workdir, UUID launch);

  /**
   * Starts to watch a new pane's output, and then has it run a shell script that may hold secrets.
   */
  void release(PaneRef pane, UUID launch, String script);

  /** Writes text to a pane's input: as a paste, or else as if it were typed. */
  void write(PaneRef pane, String text, boolean asPaste);

  /** Presses a key that {@link Keys} knows. tmux spells it as the pane's program has asked. */
  void press(PaneRef pane, String key);

  /** Returns a pane's screen and so many lines above it, with their colour codes. */
  String capture(PaneRef pane, int history);

  String folderOf(PaneRef pane);

  void killPane(PaneRef pane);

  void killSession(Pane member);

  @Override
  void close();
}
