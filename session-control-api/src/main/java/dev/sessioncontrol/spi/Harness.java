package dev.sessioncontrol.spi;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One harness, as seen by one {@link SessionControl}. Thread-safe; owns any warm helper processes.
 *
 * <p>A store that does not exist is empty. One that cannot be read is {@link
 * Reason#STORE_UNREADABLE}, never empty.
 */
public interface Harness extends AutoCloseable {
  /**
   * Checks a trimmed reference against the harness's grammar, with no I/O, and returns it in the
   * spelling of the store. Other methods are only given references that passed.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT}
   */
  SessionRef validate(SessionRef ref);

  /**
   * Looks up one exact id, archived or not, and returns the same row as a listing would.
   *
   * @throws SessionControlException {@code STORE_UNREADABLE}, if it cannot tell whether it is there
   */
  Optional<SessionRow> find(SessionRef ref, Deadline deadline);

  /**
   * Returns the first {@code query.limit()} matching rows that come after a key, in the order of
   * {@link SortKey}. Cursors are not the adapter's concern. {@link PageCollector} does all of this.
   */
  SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline);

  /**
   * Does as {@link #list}, but hands on each row in order with its content, and returns the
   * problems. A search and a count of usage go through this, so that they need not look each
   * conversation up again. By default the content is {@link #openConversation}.
   *
   * @since 0.2.0
   */
  default List<SessionProblem> listContents(
      SessionQuery query,
      @Nullable SortKey after,
      BiConsumer<SessionRow, StoredContent> each,
      Deadline deadline) {
    SessionPage page = list(query, after, deadline);
    page.sessions().forEach(row -> each.accept(row, later -> openConversation(row, later)));
    return page.problems();
  }

  /**
   * Binds a door to the store that it will change, sending nothing. The mutation has been validated
   * and holds the control's home, endpoint and credentials where it had none of its own.
   *
   * <p>To pass on to the next door, return nothing, or throw an exception of kind {@code
   * UNSUPPORTED} whose message the caller gets if no later door opens.
   */
  Optional<Attempt> prepare(
      SessionVerb verb, SessionDoor door, SessionMutation mutation, Batch batch, Deadline deadline);

  /**
   * Does as {@link #prepare}, for a fork into this harness. The mutation names a session only if
   * the source is this harness's own.
   *
   * <p>The door's receipt names the new conversation, and the look afterwards has it. Core compares
   * its messages with the source's, and sees to it that the source is unchanged.
   *
   * @since 0.2.0
   */
  default Optional<Attempt> prepareFork(
      ForkSource source,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    return Optional.empty();
  }

  /**
   * Does as {@link #prepare}, for a restore. Both looks have each of the backup's conversations
   * that is in the store, and say what it still {@linkplain Observation.Builder#lacks lacks}. Core
   * compares their entries with the backup's.
   *
   * <p>The door adds what is missing and overwrites nothing, so that a repeat finishes a restore
   * that was cut short.
   *
   * @since 0.2.0
   */
  default Optional<Attempt> prepareRestore(
      BackupContents backup,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    return Optional.empty();
  }

  /**
   * Names what a conversation that {@link #find} has just found is made of, for a backup. Its row
   * and its entries are kept in any case, so by default a backup can be read and not restored. It
   * is asked before and after the copy, and for a plan, so it should read no content.
   *
   * @since 0.2.0
   */
  default void parts(SessionRow row, PartCollector parts, Deadline deadline) {}

  /**
   * Offers the messages of a conversation that {@link #find} has just found, newest first, until no
   * more are wanted. Tool calls, reasoning and context that the harness injected are left out.
   */
  default void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    throw SessionControlException.of(
        Reason.NO_DOOR, row.ref().harness() + " keeps no transcript" + whoElse(row));
  }

  /**
   * Opens a conversation that {@link #find} has just found. By default its entries are the messages
   * of {@link #transcript}.
   *
   * @since 0.2.0
   */
  default ConversationReader openConversation(SessionRow row, Deadline deadline) {
    return (page, pageDeadline) -> transcript(row, page, pageDeadline);
  }

  /** Returns the command that carries on a conversation that {@link #find} has just found. */
  default ResumeCommand resumeCommand(SessionRow row, Deadline deadline) {
    throw SessionControlException.of(
        Reason.NO_DOOR,
        row.ref().harness() + " has no command that resumes a conversation" + whoElse(row));
  }

  /** Opens a connection to a conversation that {@link #find} has just found. */
  default LiveConnection connect(SessionRef ref, Deadline deadline) {
    throw SessionControlException.of(
        Reason.NO_DOOR, ref.harness() + " has no LIVE door, so there is nothing to connect to.");
  }

  /**
   * Starts an agent on a new conversation, or returns nothing if the harness has none to talk to.
   * The connection has the reference that {@link #find} will know the conversation by.
   *
   * @param cwd the real path of a folder that exists
   * @since 0.2.0
   */
  default Optional<LiveConnection> start(Path cwd, Deadline deadline) {
    return Optional.empty();
  }

  /**
   * Adds what this machine has: the program, its version, the store and any closed doors. If it
   * throws, what it has added stays, and every door is closed with the message.
   */
  default void probe(HarnessInfo.Builder info, Deadline deadline) {}

  /** Ends the threads and processes that this harness started. */
  @Override
  default void close() {}

  private static String whoElse(SessionRow row) {
    return row.worker().map(worker -> ". Ask for its worker's: " + worker + ".").orElse(".");
  }
}
