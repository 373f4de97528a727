package dev.sessioncontrol.qwen.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.process.RpcHandler;
import dev.sessioncontrol.support.internal.process.RpcProgram;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Starts Qwen Code on a fork of a conversation, and sends it no prompt. It makes the copy as it
 * starts and does not tell the id, so the fork is the one new file that names the source.
 */
final class QwenFork extends AbstractAttempt<QwenHome> {
  private final Program qwen;
  private final SessionRow source;
  private @Nullable Chat chat;
  private Set<Path> earlier = Set.of();

  QwenFork(Change<QwenHome> change, ForkSource source) {
    super(change);
    Checks.require(
        source.messagesLeftOut() == 0,
        "Qwen Code forks only a whole conversation. Fork it whole, then resume the fork and use"
            + " /rewind.");
    Agent.checkTitle(change.mutation());
    this.qwen = change.program().locate();
    this.source = source.row();
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    Chat found =
        Chats.toChange(home, change.id(), deadline).orElseThrow(() -> Refs.gone(source.ref()));
    found.checkIsActive();
    chat = found;
    earlier = Set.copyOf(StoreFiles.entries(found.folder()));
    snapshot.add(Chats.observe(found).activity(OpenChats.activity(home, found)).build());
    if (StoreFiles.exists(found.subagents())) {
      snapshot.notice(Notice.NOT_COPIED, "Qwen Code copies no subagent's transcript.");
    }
  }

  @Override
  protected Door door() {
    Path workspace = requireNonNull(chat).existingWorkspace(source);
    Command command =
        Agent.command(home, qwen, workspace, "--resume", change.id(), "--fork-session");
    return Door.of(
        home.environment().narrate(command)
            + change.mutation().title().map(title -> ", then " + Agent.RENAME).orElse(""),
        (halfway, deadline) -> {
          try (RpcProgram agent =
              RpcProgram.start(
                  change.program().processes(),
                  command,
                  AcpAgent.DIALECT,
                  RpcHandler.NONE,
                  deadline)) {
            return theFork()
                .map(fork -> name(fork, workspace, agent, deadline).creating(fork.ref()))
                .orElseGet(
                    () ->
                        Receipt.lost(
                            Reason.DOOR_FAILED, "Qwen Code did not leave exactly one new fork."));
          } catch (SessionControlException e) {
            return Receipt.lost(e);
          }
        });
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    theFork().ifPresent(fork -> snapshot.add(Chats.observe(fork).build()));
  }

  private Receipt name(Chat fork, Path workspace, RpcProgram agent, Deadline deadline) {
    Optional<String> title = change.mutation().title();
    if (title.isEmpty()) {
      return Receipt.ok();
    }
    try {
      ChatEnds.checkTakesTitle(fork);
    } catch (SessionControlException e) {
      return Receipt.refused(e.reason(), e.getMessage());
    }
    return agent.change(
        Agent.RENAME, Agent.params(fork.id(), workspace, title), () -> false, deadline);
  }

  /** Of two, one is somebody else's, and there is no telling which. */
  private Optional<Chat> theFork() {
    List<Path> fresh =
        StoreFiles.entries(requireNonNull(chat).folder()).stream()
            .filter(file -> !earlier.contains(file))
            .toList();
    List<Chat> forks =
        StoreErrors.readEach(
            fresh,
            file -> Chat.at(file).filter(copy -> ChatEnds.read(copy).forkOf().equals(change.id())),
            beingWritten -> {});
    return forks.size() == 1 ? Optional.of(forks.get(0)) : Optional.empty();
  }
}
