package dev.sessioncontrol.acp.internal;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Notices;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.live.AcpConnection;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import dev.sessioncontrol.support.internal.store.PageRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** An agent that is asked for everything. Each call starts a process of its own, and ends it. */
public final class AcpHarness extends AbstractHarness<Agent> {
  private final Agent agent;
  private final AgentProgram agentProgram;
  private final Listings listings = new Listings();

  public AcpHarness(HarnessContext context, Agent agent) {
    this(new AgentProgram(context, agent), agent);
  }

  private AcpHarness(AgentProgram program, Agent agent) {
    super(program, "HOME");
    this.agent = agent;
    this.agentProgram = program;
  }

  /** The protocol has no grammar for ids. None is sent that the agent has not just listed. */
  @Override
  public SessionRef validate(SessionRef ref) {
    Refs.checkNoProfile(ref.harness(), ref.profile());
    return ref;
  }

  @Override
  protected Optional<Agent> locate(StoreAddress address) {
    Checks.require(
        address.localHome().isEmpty(),
        agent.id() + " takes no home. Name its store in the agent's own variables.");
    return Optional.of(agent);
  }

  @Override
  protected Optional<SessionRow> findIn(Agent home, SessionRef ref, Deadline deadline) {
    try (AgentProcess process = agentProgram.start(RpcHandler.NONE, deadline)) {
      return listings.forId(process, ref.id(), deadline).find(ref.id()).map(ListedSession::row);
    }
  }

  @Override
  protected void listIn(Agent home, PageRequest request) {
    SessionList list;
    try (AgentProcess process = agentProgram.start(RpcHandler.NONE, request.deadline())) {
      list = listings.forPage(process, request);
    }
    list.problems().forEach(request.page()::problem);
    TitlesOnly contents = new TitlesOnly(agent.id());
    for (ListedSession session : list.sessions()) {
      // Or else a prune would take a conversation of unknown age for a very old one.
      if (session.isDated() || request.query().updatedBefore().isEmpty()) {
        request.page().offer(session.row(), contents.of(session.row()));
      } else {
        request.page().problem(session.row().ref() + " has no time, so its age is not known.");
      }
    }
  }

  @Override
  protected Optional<Attempt> attempt(Change<Agent> change, Deadline deadline) {
    return Optional.of(new DeleteAttempt(change, agentProgram, listings));
  }

  @Override
  protected ConversationReader conversationIn(Agent home, SessionRow row, Deadline deadline) {
    if (!agent.reads()) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          agent.id()
              + " must load a conversation to show it, which can write to its store. Turn reading"
              + " on for this agent, or read it there.");
    }
    SessionRef ref = row.ref();
    Replay replay = new Replay(ref, Runtime.getRuntime().maxMemory() / 16);
    try (AgentProcess process = agentProgram.start(replay, deadline)) {
      process.require("load");
      // Some agents load any id, and some store the folder that they are sent.
      SessionList list = listings.forId(process, ref.id(), deadline);
      String cwd = list.findOnly(ref.id()).orElseThrow(() -> Refs.gone(ref)).cwd();
      if (cwd == null) {
        throw SessionControlException.of(
            Reason.STORE_UNREADABLE, ref + " is listed with no folder, which loading it needs.");
      }
      process.replay(ref.id(), cwd, deadline);
    }
    return new ReplayReader(replay.entries());
  }

  @Override
  protected Optional<LiveConnection> startIn(Agent home, Path cwd, Deadline deadline) {
    AcpAgent running =
        AgentProcess.toTalkTo(agent, handler -> agentProgram.start(handler, deadline));
    LiveConnection connection =
        AcpConnection.start(running, cwd, id -> SessionRef.of(agent.id(), id), deadline);
    listings.started(connection.ref().id(), cwd);
    return Optional.of(connection);
  }

  @Override
  protected void probeDoors(HarnessInfo.Builder info, Deadline deadline) {
    probeProgram(info, deadline);
    try (AgentProcess process = agentProgram.start(RpcHandler.NONE, deadline)) {
      String limits =
          " is known only by its own list, so a delete is proven by no longer being listed. Reading"
              + " is ";
      info.notices(
          List.of(Notices.other(process.name() + limits + (agent.reads() ? "on." : "off."))));
      process.require("list");
      process.require("delete");
    }
  }
}
