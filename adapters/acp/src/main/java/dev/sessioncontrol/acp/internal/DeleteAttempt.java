package dev.sessioncontrol.acp.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A delete by the process that has just listed the id, read back from the list of a fresh one. */
final class DeleteAttempt extends AbstractAttempt<Agent> {
  private static final List<Trace> LISTED =
      List.of(Trace.of("row in the list of a fresh process", Trace.Place.ACTIVE, "still there"));

  private static final int TIMES_THE_FIRST_LOOK = 3;

  private final AgentProgram program;
  private final Listings listings;
  private final Command command;
  private @Nullable AgentProcess process;
  private @Nullable String folder;
  private Duration firstLook = Duration.ZERO;

  DeleteAttempt(Change<Agent> change, AgentProgram program, Listings listings) {
    super(change);
    this.program = program;
    this.listings = listings;
    this.command = program.command();
  }

  /** The process is kept for the door: while another started, the id could pass to a newcomer. */
  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    close();
    long start = System.nanoTime();
    AgentProcess started = program.start(RpcHandler.NONE, deadline);
    process = started;
    started.require("delete");
    SessionList list = listings.forId(started, change.id(), deadline);
    ListedSession target = list.findOnly(change.id()).orElse(null);
    if (target == null) {
      return;
    }
    folder = target.cwd();
    addFolder(list, started, deadline);
    firstLook = Duration.ofNanos(System.nanoTime() - start);
    addBystanders(list, snapshot);
    snapshot
        .add(target(list.findOnly(change.id()).orElseThrow()))
        .notice(
            Notice.COPY_REMAINS,
            ("The only proof is that a fresh process of %s no longer lists the conversation. The"
                    + " agent may keep it in its store.")
                .formatted(home.id()));
  }

  @Override
  protected Door door() {
    return Door.of(
        command.line() + ": session/delete " + Json.write(AgentProcess.naming(change.id())),
        (halfway, deadline) -> {
          // It ends before the reading back, as some agents write only then.
          try (AgentProcess listed = requireNonNull(process)) {
            return listed.delete(change.id(), halfway, deadline);
          }
        });
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline given) {
    // After a timeout a look gets a few seconds, in which a slow agent would not even start.
    // One that hangs would then count as halfway, and never be ended.
    Duration enough = firstLook.multipliedBy(TIMES_THE_FIRST_LOOK);
    Deadline deadline = given.remaining().compareTo(enough) < 0 ? Deadline.after(enough) : given;
    SessionList list;
    try (AgentProcess fresh = program.start(RpcHandler.NONE, deadline)) {
      list = listings.forId(fresh, change.id(), deadline);
      addFolder(list, fresh, deadline);
    }
    addBystanders(list, snapshot);
    ListedSession left = list.find(change.id()).orElse(null);
    if (left == null) {
      return;
    }
    // To call it a newcomer could be a false success, and to call it unchanged invites a repeat.
    if (!left.mark().equals(before.target().orElseThrow().useMark())) {
      throw SessionControlException.of(
          Reason.NOT_VERIFIED,
          "The id is listed, but not as before. The agent may have given it to a new conversation,"
              + " so look at that before you delete again.");
    }
    snapshot.add(target(left));
  }

  /** The whole list may be cut short by the agent, or shift between pages, and so miss the id. */
  private void addFolder(SessionList list, AgentProcess from, Deadline deadline) {
    if (folder != null) {
      list.addAll(from.list(folder, deadline));
    }
  }

  private void addBystanders(SessionList list, Snapshot.Builder snapshot) {
    for (ListedSession session : list.sessions()) {
      if (!session.row().ref().id().equals(change.id())) {
        snapshot.add(observation(Observation.Role.BYSTANDER, session.row()).traces(LISTED).build());
      }
    }
  }

  private static Observation target(ListedSession session) {
    return observation(Observation.Role.TARGET, session.row())
        .traces(LISTED)
        .incarnation(session.identity())
        .useMark(session.mark())
        .build();
  }

  @Override
  public void close() {
    if (process != null) {
      process.close();
      process = null;
    }
  }
}
