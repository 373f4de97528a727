package dev.sessioncontrol.qwen.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.process.RpcDoor;
import dev.sessioncontrol.support.internal.store.Leftovers;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Observes a conversation's files around a door that archives, renames or deletes it. */
final class QwenAttempt extends AbstractAttempt<QwenHome> {
  private final Program qwen;
  private final WarmPool<Path, QwenServer> servers;
  private final Http http;
  private @Nullable Chat target;
  private @Nullable SessionRow row;
  private @Nullable Door door;

  QwenAttempt(Change<QwenHome> change, WarmPool<Path, QwenServer> servers, Http http) {
    super(change);
    Agent.checkTitle(change.mutation());
    this.qwen = change.program().locate();
    this.servers = servers;
    this.http = http;
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    Chat chat = Chats.toChange(home, change.id(), deadline).orElse(null);
    if (chat == null) {
      return;
    }
    target = chat;
    row = PinnedIds.before(verb, () -> Chats.pins(chat.project())).mark(ChatEnds.read(chat).row());
    if (verb == SessionVerb.RENAME) {
      chat.checkIsActive();
      lastCheck();
    } else if (verb == SessionVerb.DELETE) {
      nameLeftovers(
          chat, chat.workspace(row), new Leftovers("Qwen Code", snapshot, change.batch()));
    }
    snapshot.add(
        Chats.observe(chat)
            .traces(traces(List.of(chat)))
            .activity(OpenChats.activity(home, chat))
            .build());
  }

  @Override
  protected Door door() {
    if (door == null) {
      door = doorFor(requireNonNull(target), requireNonNull(row));
    }
    return door;
  }

  private Door doorFor(Chat chat, SessionRow seen) {
    if (change.door().kind() == SessionDoor.Kind.HTTP) {
      return new ArchiveDoor(change, chat.existingWorkspace(seen), servers, http, this::lastCheck);
    }
    RpcDoor.Request request =
        new RpcDoor.Request(
            verb == SessionVerb.RENAME ? Agent.RENAME : "deleteSession",
            Agent.params(chat.id(), chat.workspace(seen), change.mutation().title()));
    RpcDoor agent =
        RpcDoor.of(change, Agent.command(home, qwen, home.runtime()), AcpAgent.DIALECT, request);
    return Door.of(
        agent.ran(), (halfway, deadline) -> agent.open(this::lastCheck, halfway, deadline));
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    List<Chat> found = Chats.findAll(home, change.id(), deadline);
    List<Trace> traces = traces(found);
    if (!traces.isEmpty()) {
      Observation.Builder seen =
          found.isEmpty()
              ? observation(Observation.Role.TARGET, requireNonNull(row))
              : Chats.observe(found.get(0));
      snapshot.add(seen.traces(traces).build());
    }
  }

  /** Returns a trace for each file that the door is to move or remove. */
  private List<Trace> traces(List<Chat> found) {
    List<Path> files = new ArrayList<>(requireNonNull(target).sideFiles());
    found.forEach(chat -> files.add(chat.file()));
    if (verb == SessionVerb.DELETE && StoreFiles.exists(home.fileHistory(change.id()))) {
      files.add(home.fileHistory(change.id()));
    }
    return files.stream().map(Chat::traceOf).toList();
  }

  /** Qwen Code takes seconds to start, in which the conversation may have been opened. */
  private void lastCheck() {
    Chat chat = requireNonNull(target);
    OpenChats.checkIsClosed(change, chat);
    if (verb == SessionVerb.RENAME) {
      ChatEnds.checkTakesTitle(chat);
    }
  }

  private void nameLeftovers(Chat chat, Path workspace, Leftovers leftovers) {
    String id = chat.id();
    Path temporary = home.runtime().resolve("tmp").resolve(Sha256.of(workspace.toString()));
    leftovers.ifFilled(chat.subagents(), "its subagents' transcripts");
    leftovers.ifMentions(temporary.resolve("logs.json"), id, "its prompts");
    leftovers.ifFilled(home.runtime().resolve("todos").resolve(id + ".json"), "its to-do list");
    leftovers.ifFilled(home.folder().resolve("plans").resolve(id + ".md"), "its plan");
    leftovers.ifFilled(home.runtime().resolve("debug").resolve(id + ".txt"), "its debug log");
    leftovers.ifFilled(
        chat.project().resolve("memory").resolve("MEMORY.md"), "what it has learnt in the project");
  }
}
