package dev.sessioncontrol.hermes.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.conversation.ForkCut;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.http.Http;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;

/**
 * Imports a new session, with the messages of one of Hermes's own or of another harness's. Its fork
 * over ACP takes only conversations that began there, needs a provider, and cannot cut.
 */
final class ForkAttempt extends ImportAttempt {
  private static final DateTimeFormatter ID_TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd_HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final ForkSource source;
  private final boolean isOwn;
  private final Instant now = Instant.now();
  private final String id =
      ID_TIME.format(now) + "_" + UUID.randomUUID().toString().substring(0, 6);
  private Optional<ForkCut> cut = Optional.empty();

  ForkAttempt(Change<HermesAddress> change, Http http, ForkSource source) {
    super(change, http);
    this.source = source;
    this.isOwn = change.mutation().session().isPresent();
    change.mutation().title().ifPresent(RenameAttempt::checkStoredAsGiven);
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    try (DatabaseStore store = new DatabaseStore(home, deadline)) {
      Optional<Segment> holder = change.mutation().title().flatMap(store::titled);
      if (holder.isPresent()) {
        throw Checks.badArgument(
            "Hermes wants a title to be unique, and " + holder.get().id() + " has this one.");
      }
      if (isOwn) {
        observeSource(store, snapshot, deadline);
      }
      sessions(session -> {}, deadline);
    } catch (Chain.TooLarge e) {
      throw Checks.badArgument(
          "The fork is too large. " + e.getMessage() + " Fork up to an earlier message.");
    } catch (IOException e) {
      throw StoreErrors.unreadable(home.store(), e);
    }
    checkDashboard(deadline);
  }

  private void observeSource(DatabaseStore store, Snapshot.Builder snapshot, Deadline deadline) {
    Conversation conversation =
        store.target(change.id()).orElseThrow(() -> Refs.gone(source.row().ref()));
    cut =
        ForkCut.find(
            source, new HermesTranscript(home, store.schema().database(), conversation), deadline);
    snapshot
        .add(
            store
                .observe(Observation.Role.TARGET, conversation)
                .activity(store.activity(conversation.newest()))
                .build())
        .notice(
            Notice.NOT_COPIED,
            "The fork has none of the source's subagents, undone messages or usage, and its"
                + " messages get new times.");
  }

  @Override
  void sessions(Chain.Sink sink, Deadline deadline) throws IOException {
    // It has ended, or else a prompt at its end would look like a turn that is running.
    ObjectNode session =
        Json.object()
            .put("id", id)
            .put("source", "cli")
            .put("title", change.mutation().title().orElse(null))
            .put("started_at", now.toEpochMilli() / 1000.0)
            .put("ended_at", now.toEpochMilli() / 1000.0);
    if (!isOwn) {
      session.put("cwd", change.mutation().cwd().orElseThrow().toString());
      ForeignMessages.feed(source, session, new Chain(sink));
      return;
    }
    try (DatabaseStore store = new DatabaseStore(home, deadline)) {
      Conversation conversation = store.require(source.row().ref());
      StoredRows rows = new StoredRows(store, conversation);
      inherit(session, conversation, rows.columns(conversation.id()));
      rows.feedFork(session, cut, new Chain(sink));
    }
  }

  /** An editor loads only a session that began over ACP, so the fork of one counts as such. */
  private static void inherit(ObjectNode session, Conversation source, ObjectNode columns) {
    if (Json.parse(columns.path("model_config").asText()) instanceof ObjectNode config) {
      Segment.Origin.unmark(config);
      session.put("model_config", Json.write(config));
    }
    if (source.newest().source().equals("acp")) {
      session.put("source", "acp");
    }
    session
        .put("cwd", source.cwd().orElse(null))
        .put("git_branch", source.gitBranch().orElse(null))
        .setAll(
            columns.retain(
                "model", "git_repo_root", "billing_provider", "billing_base_url", "billing_mode"));
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    try (DatabaseStore store = new DatabaseStore(home, deadline)) {
      Optional<Conversation> fork = receipt.created().flatMap(ref -> store.containing(ref.id()));
      if (fork.isPresent()) {
        Observation.Builder seen = store.observe(Observation.Role.TARGET, fork.get());
        snapshot.add(
            (fork.get().id().equals(id) ? seen : seen.lacks("its newest session")).build());
      }
    }
  }
}
