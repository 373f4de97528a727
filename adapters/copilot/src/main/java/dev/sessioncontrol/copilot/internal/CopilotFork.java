package dev.sessioncontrol.copilot.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.process.RpcDoor;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Has Copilot copy a session up to a prompt, and then name the copy. */
final class CopilotFork extends AbstractAttempt<CopilotHome> {
  private final ForkSource source;
  private final Program copilot;
  private final Optional<String> title;
  private final ObjectNode copying = Json.object();

  CopilotFork(Change<CopilotHome> change, ForkSource source, Program copilot) {
    super(change);
    source.requireWholeTurns();
    this.source = source;
    this.copilot = copilot;
    this.title = change.mutation().title().map(Requests::checkTitle);
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    SessionRef ref = source.row().ref();
    Session session = Session.read(home.folderOf(ref)).orElseThrow(() -> Refs.gone(ref));
    snapshot.add(session.observe().activity(Locks.activity(session.folder())).build());
    copying.put("sessionId", ref.id());
    if (source.messagesLeftOut() > 0) {
      Path log = session.folder().resolve(Session.LOG);
      String cut = JsonLines.read(log, lines -> firstPromptLeftOut(lines, deadline));
      copying.put("toEventId", cut);
    }
  }

  @Override
  protected Door door() {
    RpcDoor.Request request = new RpcDoor.Request("sessions.fork", copying);
    RpcDoor server = SdkServer.door(change, copilot, request);
    return Door.of(
        server.ran() + (title.isPresent() ? ", then a rename of the fork" : ""),
        (halfway, deadline) ->
            server.withProgram(
                program -> {
                  Receipt copied =
                      program.change(request.method(), copying, this::receiptOf, halfway, deadline);
                  if (title.isEmpty() || copied.created().isEmpty()) {
                    return copied;
                  }
                  // The fork's own parameter for a name refuses one with a double quote.
                  SessionRef fork = copied.created().get();
                  RpcDoor.Request naming = Requests.rename(home, fork.id(), title.get());
                  return program
                      .change(naming.method(), naming.params(), halfway, deadline)
                      .creating(fork);
                },
                deadline));
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    receipt
        .created()
        .flatMap(fork -> Session.read(home.folderOf(fork)))
        .ifPresent(fork -> snapshot.add(fork.observe().build()));
  }

  /** An answer that named the source would have that one renamed. */
  private Receipt receiptOf(JsonNode result) {
    String id = result.path("sessionId").asText();
    return Refs.isUuid(id) && !id.equals(change.id())
        ? Receipt.ok(SessionRef.of(HarnessId.COPILOT, id))
        : Receipt.ok();
  }

  private String firstPromptLeftOut(JsonLines log, Deadline deadline) throws IOException {
    int left = source.promptsLeftOut();
    for (Line line = log.lineBefore(log.size());
        line != null;
        line = log.lineBefore(line.start())) {
      deadline.check("looking for a fork's cut");
      JsonNode event = log.parse(line, Events.KEYS.named());
      if (Events.isPrompt(event) && --left == 0) {
        return event.path("id").asText();
      }
    }
    throw TranscriptCollector.stalePosition();
  }
}
