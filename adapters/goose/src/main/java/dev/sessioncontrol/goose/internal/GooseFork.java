package dev.sessioncontrol.goose.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.backup.TableRows;
import dev.sessioncontrol.support.internal.conversation.ForkCut;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Makes a new session by an import, of one of goose's own or of another harness's messages. goose's
 * {@code session/fork} needs a provider, starts the session's extensions, and cuts only between
 * whole seconds.
 */
final class GooseFork extends AbstractAttempt<GooseHome> {
  /** Looks at the source, adds the plan's notices, and returns what is to be imported. */
  private interface Preparation {
    ImportFile prepare(Snapshot.Builder snapshot, Deadline deadline);
  }

  private final GooseImport importing;
  private final Preparation preparation;
  private @Nullable ImportFile file;

  private GooseFork(Change<GooseHome> change, Preparation preparation) {
    super(change);
    this.importing = new GooseImport(change);
    this.preparation = preparation;
  }

  static GooseFork ofOwn(Change<GooseHome> change, ForkSource source) {
    source.requireWholeTurns();
    return new GooseFork(change, (snapshot, deadline) -> copy(change, source, snapshot, deadline));
  }

  static GooseFork ofForeign(Change<GooseHome> change, ForkSource source) {
    return new GooseFork(
        change,
        (snapshot, deadline) -> {
          ForeignMessages.check(source, snapshot);
          ObjectNode row =
              Json.object()
                  .put("name", source.row().title().orElse(""))
                  .put("user_set_name", source.row().title().isPresent())
                  .put("working_dir", change.mutation().cwd().orElseThrow().toString());
          return new ImportFile(row, out -> ForeignMessages.write(source, out));
        });
  }

  @Override
  protected Door door() {
    return Door.of(
        importing.ran(),
        (halfway, deadline) ->
            importing.send(
                requireNonNull(file), List.of(), UUID.randomUUID().toString(), deadline));
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    ImportFile prepared = preparation.prepare(snapshot, deadline);
    change
        .mutation()
        .title()
        .ifPresent(title -> prepared.row().put("name", title).put("user_set_name", true));
    file = prepared;
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    try (GooseStore store = GooseStore.open(home, deadline)) {
      receipt
          .created()
          .flatMap(ref -> store.find(ref.id()))
          .map(
              fork ->
                  observation(Observation.Role.TARGET, fork.row())
                      .incarnation(fork.incarnation())
                      .storedTitle(fork.name())
                      .build())
          .ifPresent(snapshot::add);
    }
  }

  private static ImportFile copy(
      Change<GooseHome> change, ForkSource source, Snapshot.Builder snapshot, Deadline deadline) {
    GooseHome home = change.home();
    Optional<ForkCut> cut =
        ForkCut.find(source, GooseTranscript.open(home.store(), change.id()), deadline);
    ForeignMessages.checkUnaltered(source);
    ObjectNode row;
    try (GooseStore store = GooseStore.open(home, deadline)) {
      row = store.columns(source.row().ref());
    }
    // The source's totals and its schedule stay the source's.
    row.retain(
        "name",
        "description",
        "user_set_name",
        "working_dir",
        "goose_mode",
        "extension_data",
        "recipe_json",
        "user_recipe_values_json");
    snapshot.notice(
        Notice.NOT_COPIED,
        "The fork has none of the source's subagents, and goose's import drops its project, its"
            + " provider and its model: it goes on with the configured ones.");
    return new ImportFile(
        row,
        out -> {
          try (GooseStore store = GooseStore.open(home, TableRows.untilInterrupted())) {
            MessageExport messages = new MessageExport(store.database(), change.id());
            if (cut.isPresent()) {
              messages.writeUpTo(cut.get(), out);
            } else {
              messages.writeAll(out);
            }
          }
        });
  }
}
