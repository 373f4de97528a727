package dev.sessioncontrol.spi;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRow;
import java.util.stream.Stream;

/**
 * The conversation that a fork copies, and where the fork ends. Messages are the entries of the
 * user and the agent; prompts are the user's.
 *
 * @since 0.2.0
 */
public interface ForkSource {
  /** Returns the source, which may be another harness's. */
  SessionRow row();

  /** Returns how many messages the fork is to have: at least one. */
  int messagesKept();

  /** Returns how many messages follow the cut. With none, the fork is whole. */
  int messagesLeftOut();

  /** Returns how many of the messages that the fork is to have are the user's. */
  int promptsKept();

  /** Returns how many of the messages that follow the cut are the user's. */
  int promptsLeftOut();

  /**
   * Refuses a cut that is neither at the end nor just before a prompt, for a harness that forks
   * whole turns only.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT}, which names the nearest cuts that would
   *     do
   */
  void requireWholeTurns();

  /**
   * Returns the messages up to the cut, oldest first. Close the stream. For a fork into another
   * harness, they are all that is to be carried over, and those of one speaker in a row are joined.
   */
  Stream<SessionEntry> messages();
}
