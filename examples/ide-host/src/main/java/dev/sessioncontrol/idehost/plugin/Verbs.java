package dev.sessioncontrol.idehost.plugin;

import dev.sessioncontrol.AsyncSessionControl;
import dev.sessioncontrol.Availability;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import java.awt.event.ActionEvent;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.swing.AbstractAction;
import javax.swing.Action;

/** Archive, unarchive and delete, each greyed out with a reason where it cannot be done. */
final class Verbs {
  private final AsyncSessionControl async;
  private final PlanBar planBar;
  private final StatusLine status;
  private final Runnable onChanged;
  private final Map<SessionVerb, Action> actions = new LinkedHashMap<>();
  private List<HarnessInfo> harnesses = List.of();
  private Optional<SessionRow> row = Optional.empty();

  Verbs(AsyncSessionControl async, PlanBar planBar, StatusLine status, Runnable onChanged) {
    this.async = async;
    this.planBar = planBar;
    this.status = status;
    this.onChanged = onChanged;
    add(SessionVerb.ARCHIVE, "Archive", ref -> change("Archived", control -> control.archive(ref)));
    add(
        SessionVerb.UNARCHIVE,
        "Unarchive",
        ref -> change("Unarchived", control -> control.unarchive(ref)));
    add(SessionVerb.DELETE, "Delete…", this::planDelete);
    refresh();
  }

  Collection<Action> actions() {
    return actions.values();
  }

  void setHarnesses(List<HarnessInfo> harnesses) {
    this.harnesses = harnesses;
    refresh();
  }

  void setRow(Optional<SessionRow> row) {
    if (!row.map(SessionRow::ref).equals(this.row.map(SessionRow::ref))) {
      planBar.dismiss();
    }
    this.row = row;
    refresh();
  }

  private void planDelete(SessionRef ref) {
    Background.whenDone(
        async.call(control -> control.plan(SessionVerb.DELETE, SessionMutation.of(ref))),
        plan -> {
          if (row.filter(selected -> selected.ref().equals(ref)).isPresent()) {
            // With the plan attached, nothing but what the user was shown can be deleted.
            SessionMutation agreed = SessionMutation.builder(ref).expecting(plan).build();
            planBar.ask(
                plan,
                () -> change("Deleted", control -> control.mutate(SessionVerb.DELETE, agreed)));
          }
        },
        status::showFailure);
  }

  private void change(String done, Function<SessionControl, SessionMutationOutcome> call) {
    planBar.dismiss();
    status.showWorking();
    Background.whenDone(
        async.call(call),
        outcome -> {
          status.showOutcome(done, outcome);
          onChanged.run();
        },
        status::showFailure);
  }

  private void refresh() {
    actions.forEach(
        (verb, action) -> {
          Availability availability = availability(verb);
          action.setEnabled(availability.isAvailable());
          action.putValue(
              Action.SHORT_DESCRIPTION,
              availability.reason().map(reason -> "Not available. " + reason).orElse(null));
        });
  }

  /** This does no I/O, so it may be asked on the event thread. */
  private Availability availability(SessionVerb verb) {
    if (row.isEmpty()) {
      return Availability.unavailable("No conversation is selected.");
    }
    return harnesses.stream()
        .filter(harness -> harness.id().equals(row.get().ref().harness()))
        .map(harness -> harness.availability(verb, row.get()))
        .findFirst()
        .orElse(Availability.unavailable("Still looking at what is installed."));
  }

  private void add(SessionVerb verb, String label, Consumer<SessionRef> work) {
    actions.put(
        verb,
        new AbstractAction(label) {
          @Override
          public void actionPerformed(ActionEvent event) {
            row.map(SessionRow::ref).ifPresent(work);
          }
        });
  }
}
