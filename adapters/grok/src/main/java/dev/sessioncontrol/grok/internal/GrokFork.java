package dev.sessioncontrol.grok.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionControlException;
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
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.live.AcpAgent;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Has an agent of our own copy a session, and then name the copy. */
final class GrokFork extends AbstractAttempt<GrokHome> {
  private static final String METHOD = "_x.ai/session/fork";

  private final ForkSource source;
  private final Command agent;

  /** The id is ours to choose, so that the fork is found even if Grok's answer is lost. */
  private final SessionRef fork = SessionRef.of(HarnessId.GROK, newId());

  private final Optional<ObjectNode> naming;
  private @Nullable ObjectNode copying;

  GrokFork(Change<GrokHome> change, ForkSource source, Program grok) {
    super(change);
    source.requireWholeTurns();
    this.source = source;
    this.agent = home.agent(grok);
    this.naming = change.mutation().title().map(title -> Renaming.request(fork.id(), title));
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    SummaryFile summary =
        GrokStore.toChange(home, change.id(), verb, deadline)
            .orElseThrow(() -> Refs.gone(source.row().ref()));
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
    return Door.of(
        "%s: %s %s%s"
            .formatted(
                home.environment().narrate(agent),
                METHOD,
                Json.write(request),
                naming.isPresent() ? ", then " + Renaming.METHOD : ""),
        (halfway, deadline) ->
            send(request.deepCopy().put("newSessionId", fork.id()), halfway, deadline));
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    GrokStore.summariesOf(home, fork.id(), deadline)
        .forEach(summary -> snapshot.add(observe(summary, deadline).build()));
  }

  private Receipt send(ObjectNode request, BooleanSupplier halfway, Deadline deadline) {
    try (AcpAgent grok = AcpAgent.start(change.program().processes(), agent, deadline)) {
      Receipt receipt = grok.change(METHOD, request, halfway, deadline);
      if (receipt.status() == Receipt.Status.OK && naming.isPresent()) {
        receipt = grok.change(Renaming.METHOD, naming.get(), halfway, deadline);
      }
      return receipt.creating(fork);
    } catch (SessionControlException e) {
      return Receipt.notSent(e);
    }
  }

  private Observation.Builder observe(SummaryFile summary, Deadline deadline) {
    return GrokAttempt.observe(
        summary, PinnedIds.orUnknown(() -> DashboardPins.read(home, deadline)));
  }

  /** Returns a UUID of version 7, which starts with the time, as Grok's own do. */
  private static String newId() {
    UUID random = UUID.randomUUID();
    long high =
        (Instant.now().toEpochMilli() << 16) | 0x7000 | (random.getMostSignificantBits() & 0xfff);
    return new UUID(high, random.getLeastSignificantBits()).toString();
  }
}
