package dev.sessioncontrol.grok.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.folders.FolderStore;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.process.RpcDoor;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has an agent of our own copy a session, and then name the copy. */
final class GrokFork extends AbstractAttempt<GrokHome> {
  private static final String METHOD = "_x.ai/session/fork";

  private final FolderStore<SummaryFile> store;
  private final ForkSource source;
  private final Command agent;

  /** The id is ours to choose, so that the fork is found even if Grok's answer is lost. */
  private final SessionRef fork = SessionRef.of(HarnessId.GROK, newId());

  private final Optional<RpcDoor.Request> naming;
  private @Nullable ObjectNode copying;

  GrokFork(
      Change<GrokHome> change, FolderStore<SummaryFile> store, ForkSource source, Program grok) {
    super(change);
    this.store = store;
    source.requireWholeTurns();
    this.source = source;
    this.agent = home.agent(grok);
    this.naming = change.mutation().title().map(title -> Renaming.request(fork.id(), title));
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    SummaryFile summary =
        store
            .toChange(home.store(), change.id(), deadline)
            .orElseThrow(() -> Refs.gone(source.row().ref()));
    GrokStore.checkIsShown(summary, verb);
    String cwd = summary.row().cwd().orElse("");
    ObjectNode request =
        Json.object().put("sourceSessionId", change.id()).put("sourceCwd", cwd).put("newCwd", cwd);
    if (source.messagesLeftOut() > 0) {
      request.put(
          "targetPromptIndex", Cut.lastTurn(summary.folder(), source.promptsLeftOut(), deadline));
    }
    copying = request;
    snapshot.add(
        observe(summary, deadline).activity(GrokAttempt.activity(home, change.id())).build());
    snapshot.notice(
        Notice.NOT_COPIED,
        "Grok copies no subagent's session, and none of the earlier versions of files that /rewind"
            + " puts back.");
  }

  @Override
  protected Door door() {
    ObjectNode request = requireNonNull(copying);
    RpcDoor door = doorFor(request.deepCopy().put("newSessionId", fork.id()));
    // The words leave out the new id, which a plan's attempt does not share with the change's.
    return Door.of(
        "%s: %s %s%s"
            .formatted(
                home.environment().narrate(agent),
                METHOD,
                Json.write(request),
                naming.map(step -> ", then " + step.method()).orElse("")),
        (halfway, deadline) -> {
          Receipt receipt = door.open(halfway, deadline);
          return receipt.status() == Receipt.Status.NOT_SENT ? receipt : receipt.creating(fork);
        });
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    store
        .findAll(home.store(), fork.id(), deadline)
        .forEach(summary -> snapshot.add(observe(summary, deadline).build()));
  }

  private RpcDoor doorFor(ObjectNode request) {
    return RpcDoor.of(
        change,
        agent,
        AcpAgent.DIALECT,
        Stream.concat(Stream.of(new RpcDoor.Request(METHOD, request)), naming.stream())
            .toArray(RpcDoor.Request[]::new));
  }

  private Observation.Builder observe(SummaryFile summary, Deadline deadline) {
    return store
        .layout()
        .observe(summary, DashboardPins.orUnknown(home, deadline).mark(summary.row()));
  }

  /** Returns a UUID of version 7, which starts with the time, as Grok's own do. */
  private static String newId() {
    UUID random = UUID.randomUUID();
    long high =
        (Instant.now().toEpochMilli() << 16) | 0x7000 | (random.getMostSignificantBits() & 0xfff);
    return new UUID(high, random.getLeastSignificantBits()).toString();
  }
}
