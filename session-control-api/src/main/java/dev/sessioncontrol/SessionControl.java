package dev.sessioncontrol;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.OldestFirst;
import dev.sessioncontrol.internal.PagedRows;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists and changes the conversations of AI coding agents.
 *
 * <p>Every change goes through the harness's own door and is proven by reading it back. Otherwise a
 * {@link SessionControlException} says why, and what state things are in.
 *
 * <p>Instances are thread-safe. Calls block; interrupting the thread cancels one and leaves the
 * interrupt flag set. A call after {@link #close()} throws {@link IllegalStateException}. {@link
 * AsyncSessionControl} gives futures instead.
 *
 * <p>{@code LocalSessionControl} and {@code RemoteSessionControl} make instances. You may implement
 * it too, as a wrapper or a fake: a later release adds only default methods.
 */
public interface SessionControl extends AutoCloseable {
  /**
   * Returns one page of conversations, merged across harnesses. A harness that is not installed is
   * empty. One that is broken or slow is an entry in {@link SessionPage#problems()}.
   */
  SessionPage list(SessionQuery query);

  /**
   * Returns every matching conversation, fetching pages of {@link SessionQuery#limit()} rows as
   * they are needed. The stream holds nothing open. It passes over single unreadable entries, and
   * throws {@link SessionControlException} if a whole harness fails.
   */
  default Stream<SessionRow> stream(SessionQuery query) {
    return stream(
        query,
        problem -> {
          if (problem.failure().isPresent()) {
            throw SessionControlException.of(problem.failure().get(), problem.toString());
          }
        });
  }

  /**
   * Does as {@link #stream(SessionQuery)}, but ends after {@code maxRows} rows. Unlike {@link
   * Stream#limit}, it also asks for no page that is larger than that.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT} if {@code maxRows} is less than 1
   * @since 0.2.0
   */
  default Stream<SessionRow> stream(SessionQuery query, int maxRows) {
    Checks.require(maxRows >= 1, "maxRows must be at least 1, but is " + maxRows + ".");
    return stream(query.toBuilder().limit(Math.min(query.limit(), maxRows)).build()).limit(maxRows);
  }

  /** Returns every matching conversation, and hands each distinct problem to a consumer. */
  default Stream<SessionRow> stream(SessionQuery query, Consumer<SessionProblem> onProblem) {
    return PagedRows.stream(this::list, query, onProblem);
  }

  /** Looks a conversation up by its exact id. An unreadable store is an error, never "absent". */
  Optional<SessionRow> find(SessionRef ref);

  /** Returns the newest {@value TranscriptPage#DEFAULT_LIMIT} messages of a conversation. */
  default TranscriptPage transcript(SessionRef ref) {
    return transcript(ref, null, TranscriptPage.DEFAULT_LIMIT);
  }

  /**
   * Returns a page of what the user and the agent said, newest first. Tool calls, reasoning and
   * context that the harness injected are left out.
   *
   * @param cursor {@link TranscriptPage#nextCursor()}, or {@code null} for the newest messages
   * @param limit from 1 to {@value TranscriptPage#MAX_LIMIT}
   * @throws SessionControlException {@code NOT_FOUND}; or {@code BAD_ARGUMENT} for a page over 20
   *     MiB, which is never cut. If one message alone is that long, the error names the cursor that
   *     leads past it
   */
  TranscriptPage transcript(SessionRef ref, @Nullable String cursor, int limit);

  /**
   * Returns the whole of a conversation, oldest first: the branch that the harness itself would
   * show, without what was rewound or undone. What is added after this call is left out. Close the
   * stream, as it holds the conversation's file open.
   *
   * <p>Memory does not grow with the conversation. The timeout holds for each step of the reading,
   * not for the whole. What cannot be read has an entry with a {@linkplain SessionEntry#notice()
   * notice} in its place. By default the entries are the messages of {@link #transcript}.
   *
   * @throws SessionControlException {@code NOT_FOUND}, or {@code NO_DOOR} for a harness that keeps
   *     no transcript. The stream throws {@code STALE} if the harness rewrites what it has yet to
   *     give
   * @since 0.2.0
   */
  default Stream<SessionEntry> entries(SessionRef ref) {
    return OldestFirst.ofTranscript(this, ref);
  }

  /**
   * Returns the newest conversations that hold a phrase in their title or in what the user and the
   * agent said, and on request in a tool's call or result. It looks at the text of {@link
   * #entries}, needs no index, and stops when the page is full.
   *
   * <p>The timeout holds for each step of the reading, not for the whole. A conversation or a
   * harness that cannot be read is an entry in {@link SearchPage#problems()}.
   *
   * @since 0.2.0
   */
  default SearchPage search(SearchQuery query) {
    throw SessionControlException.of(Reason.NO_DOOR, "This SessionControl has no search.");
  }

  /**
   * Adds up the size, tokens and cost of every conversation that passes a query's filters, whatever
   * its limit and cursor. A conversation includes those that it spawned, unless the query asks for
   * children.
   *
   * <p>Each call of a model counts once, also one that was undone later. What a fork has copied
   * counts for its source while that exists. The timeout holds as for {@link #search}.
   *
   * @since 0.2.0
   */
  default UsageReport usage(SessionQuery query, UsageReport.By by) {
    throw SessionControlException.of(Reason.NO_DOOR, "This SessionControl counts no usage.");
  }

  /**
   * Returns what to run in a terminal to carry a conversation on, in the folder that it had.
   *
   * @throws SessionControlException {@code NOT_FOUND}, or an unsupported reason if the harness
   *     cannot resume it here
   */
  ResumeCommand resumeCommand(SessionRef ref);

  /**
   * Follows the first page of a query: its current rows, then each change, whoever made it. The
   * file system wakes it where it can, and otherwise it {@linkplain SessionWatch#setInterval
   * polls}. Returns at once. Raise the query's limit to follow more rows.
   */
  SessionWatch watch(SessionQuery query, SessionListener listener);

  /**
   * Starts the harness's agent on a stored conversation, for the {@code connection} of a mutation
   * with a {@code LIVE} door. Any permission that the agent asks for is denied.
   *
   * @throws SessionControlException {@code NOT_FOUND}; or {@code NO_DOOR} for a harness or a
   *     conversation that cannot be connected to
   */
  LiveConnection connect(SessionRef ref);

  /**
   * Starts the harness's agent on a new conversation in a folder. Any permission that the agent
   * asks for is denied.
   *
   * <p>The conversation is listed under {@link LiveConnection#ref()} once it has had a turn and the
   * connection is closed. When it is first stored, and whether one with no turn is kept, is up to
   * the harness: nothing is read back here, so ask {@link #find}.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT} if there is no such folder; {@code
   *     NO_DOOR} for a harness that has no agent to talk to
   * @since 0.2.0
   */
  default LiveConnection start(HarnessId harness, Path cwd) {
    throw SessionControlException.of(Reason.NO_DOOR, "This SessionControl starts no agent.");
  }

  /**
   * Makes a change, and returns once it has been read back. Nothing is sent twice.
   *
   * @throws SessionControlException whose {@linkplain SessionControlException#effect() effect} says
   *     whether anything changed
   */
  SessionMutationOutcome mutate(SessionVerb verb, SessionMutation mutation);

  /** Starts a conversation in a folder. */
  default SessionMutationOutcome newSession(HarnessId harness, Path cwd) {
    return mutate(SessionVerb.NEW, SessionMutation.builder(harness).cwd(cwd).build());
  }

  /** Clears what the model remembers of a conversation. */
  default SessionMutationOutcome reset(SessionRef ref) {
    return mutate(SessionVerb.RESET, SessionMutation.of(ref));
  }

  /** Moves a conversation out of the active list. */
  default SessionMutationOutcome archive(SessionRef ref) {
    return mutate(SessionVerb.ARCHIVE, SessionMutation.of(ref));
  }

  /** Brings an archived conversation back. */
  default SessionMutationOutcome unarchive(SessionRef ref) {
    return mutate(SessionVerb.UNARCHIVE, SessionMutation.of(ref));
  }

  /** Removes a conversation for good, with whatever the harness takes along. */
  default SessionMutationOutcome delete(SessionRef ref) {
    return mutate(SessionVerb.DELETE, SessionMutation.of(ref));
  }

  /** Sets a conversation's title. */
  default SessionMutationOutcome rename(SessionRef ref, String title) {
    return mutate(SessionVerb.RENAME, SessionMutation.builder(ref).title(title).build());
  }

  /**
   * Copies a conversation into a new one of the same harness, with no call of a model. {@link
   * SessionMutation.Builder#upTo} and {@link SessionMutation.Builder#to} cut it short, or hand it
   * to another harness.
   *
   * @since 0.2.0
   */
  default SessionMutationOutcome fork(SessionRef ref) {
    return mutate(SessionVerb.FORK, SessionMutation.of(ref));
  }

  /**
   * Brings a conversation back with its children. If it is back already, nothing changes.
   *
   * @throws SessionControlException {@code BLOCKED} if its id is in use by anything else; {@code
   *     BAD_ARGUMENT} for a backup that is cut, altered or of a later format
   * @since 0.2.0
   */
  default SessionMutationOutcome restore(SessionBackup backup) {
    return mutate(
        SessionVerb.RESTORE,
        SessionMutation.builder(backup.row().ref()).backupId(backup.id()).build());
  }

  /**
   * Copies a conversation and its children into a new backup, and returns once that has been read
   * back from the disk. A local control needs {@code session-control-history} on its class path for
   * this.
   *
   * @throws SessionControlException {@code NOT_FOUND}; {@code STALE} if it changed meanwhile;
   *     {@code DOOR_FAILED} if the backup could not be written
   * @since 0.2.0
   */
  default SessionBackup backup(SessionRef ref) {
    throw keepsNoBackups();
  }

  /**
   * Does as {@link #backup}, unless the conversation's newest backup is of it as it is now.
   *
   * @since 0.2.0
   */
  default Optional<SessionBackup> backupIfChanged(SessionRef ref) {
    return Optional.of(backup(ref));
  }

  /**
   * Returns the backups, newest first. It passes over a file that cannot be read.
   *
   * @since 0.2.0
   */
  default List<SessionBackup> backups() {
    return backups(unreadable -> {});
  }

  /**
   * Returns the backups, newest first, and hands a consumer a notice for each file that cannot be
   * read.
   *
   * @since 0.2.0
   */
  default List<SessionBackup> backups(Consumer<Notice> onUnreadable) {
    throw keepsNoBackups();
  }

  /**
   * Returns the entries that a backup's conversation had, oldest first. Close the stream.
   *
   * @since 0.2.0
   */
  default Stream<SessionEntry> backupEntries(SessionBackup backup) {
    throw keepsNoBackups();
  }

  /**
   * Removes a backup for good.
   *
   * @throws SessionControlException {@code NOT_FOUND}
   * @since 0.2.0
   */
  default void discard(SessionBackup backup) {
    throw keepsNoBackups();
  }

  private static SessionControlException keepsNoBackups() {
    return SessionControlException.of(Reason.NO_DOOR, "This SessionControl keeps no backups.");
  }

  /**
   * Returns what {@link #mutate} would do, changing nothing. A busy or blocked conversation is
   * described in the plan; one that is not there is an error.
   */
  SessionPlan plan(SessionVerb verb, SessionMutation mutation);

  /** Plans a batch, in the input's order. A blocker that the batch itself removes is left out. */
  List<BatchResult<SessionPlan>> planAll(SessionVerb verb, List<SessionMutation> mutations);

  /** Runs a batch with no listener. */
  default List<BatchResult<SessionMutationOutcome>> mutateAll(
      SessionVerb verb, List<SessionMutation> mutations) {
    return mutateAll(verb, mutations, (result, done, total) -> {});
  }

  /**
   * Runs a batch, and returns the results in the input's order. Blockers go before what they block,
   * and an item that another takes along succeeds. A failure does not stop the batch. An interrupt
   * does, and the rest come back {@link Reason#CANCELLED}. The timeout holds for each item.
   */
  List<BatchResult<SessionMutationOutcome>> mutateAll(
      SessionVerb verb, List<SessionMutation> mutations, BatchListener listener);

  /**
   * Returns the first door that a verb would try, with no I/O.
   *
   * @throws SessionControlException {@code NO_DOOR}, with the reason and what to do instead
   */
  default SessionDoor door(HarnessId harness, SessionVerb verb) {
    return doors(harness, verb).get(0);
  }

  /** Returns every door that a verb would try, in order, or throws as {@link #door} does. */
  List<SessionDoor> doors(HarnessId harness, SessionVerb verb);

  /** Returns whether the verb has a door. Whether it is open here is for {@link #harnesses()}. */
  default boolean supports(HarnessId harness, SessionVerb verb) {
    return controlledVerbs(harness).contains(verb);
  }

  /** Returns the verbs that have a door, with no I/O. An unknown harness has none. */
  List<SessionVerb> controlledVerbs(HarnessId harness);

  /** Returns the method names of {@link #controlledVerbs}. */
  default List<String> controlledMethods(HarnessId harness) {
    return controlledVerbs(harness).stream().map(SessionVerb::method).toList();
  }

  /** Looks at every harness that has an adapter. This may run their programs for a version. */
  List<HarnessInfo> harnesses();

  /**
   * Ends the threads and child processes that this instance started. A second call does nothing.
   */
  @Override
  void close();
}
