package dev.sessioncontrol.idehost.plugin;

import dev.sessioncontrol.AsyncSessionControl;
import dev.sessioncontrol.Availability;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import javax.swing.Action;

/** Archive, unarchive, trash and delete, for the selected conversation. */
final class Verbs {
  private final AsyncSessionControl async;
  private final Harnesses harnesses;
  private final Changes changes;
  private final PlanBar planBar;
  private final StatusLine status;
  private final Map<Command, SessionVerb> commands = new LinkedHashMap<>();
  private Optional<SessionRow> row = Optional.empty();

  Verbs(
      AsyncSessionControl async,
      Harnesses harnesses,
      Changes changes,
      PlanBar planBar,
      StatusLine status) {
    this.async = async;
    this.harnesses = harnesses;
    this.changes = changes;
    this.planBar = planBar;
    this.status = status;
    add(SessionVerb.ARCHIVE, "Archive", ref -> changes.make("Archived", c -> c.archive(ref)));
    add(
        SessionVerb.UNARCHIVE,
        "Unarchive",
        ref -> changes.make("Unarchived", c -> c.unarchive(ref)));
    add(SessionVerb.DELETE, "Trash…", ref -> planDelete(ref, true));
    add(SessionVerb.DELETE, "Delete…", ref -> planDelete(ref, false));
    harnesses.whenKnown(this::refresh);
    refresh();
  }

  List<Action> actions() {
    return List.copyOf(commands.keySet());
  }

  void setRow(Optional<SessionRow> row) {
    if (!row.map(SessionRow::ref).equals(this.row.map(SessionRow::ref))) {
      planBar.dismiss();
    }
    this.row = row;
    refresh();
  }

  private void planDelete(SessionRef ref, boolean keepBackup) {
    SessionMutation wanted = SessionMutation.builder(ref).keepBackup(keepBackup).build();
    Background.whenDone(
        async.call(control -> control.plan(SessionVerb.DELETE, wanted)),
        plan -> {
          if (row.filter(selected -> selected.ref().equals(ref)).isEmpty()) {
            return;
          }
          // With the plan attached, nothing but what the user was shown can be deleted.
          SessionMutation agreed = wanted.toBuilder().expecting(plan).build();
          if (keepBackup) {
            planBar.askToTrash(
                plan, () -> changes.trash(c -> c.mutate(SessionVerb.DELETE, agreed)));
          } else {
            planBar.askToDelete(
                plan, () -> changes.make("Deleted", c -> c.mutate(SessionVerb.DELETE, agreed)));
          }
        },
        status::showFailure);
  }

  private void refresh() {
    commands.forEach((command, verb) -> command.follow(availability(verb)));
  }

  private Availability availability(SessionVerb verb) {
    return row.map(selected -> harnesses.ask(selected, info -> info.availability(verb, selected)))
        .orElse(Availability.unavailable("No conversation is selected."));
  }

  private void add(SessionVerb verb, String label, Consumer<SessionRef> work) {
    commands.put(new Command(label, () -> row.map(SessionRow::ref).ifPresent(work)), verb);
  }
}
