package dev.sessioncontrol.orchestrator.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.ResetMarks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Observes the binding that is live on a surface, and what becomes of that very binding. A request
 * names only the surface and ends whichever binding is live when it arrives, so the others that it
 * may have met are handed over as bystanders.
 */
final class OrchestratorAttempt extends AbstractAttempt<OrchestratorHome> {
  /** The binding to end, the ones that its surface had by then, and the way to it. */
  private record Aim(Binding target, Set<SessionRef> known, OrchestratorDoor door) {}

  private final Surface surface;
  private final Function<Deadline, OrchestratorDoor> doors;
  private @Nullable Aim aim;

  OrchestratorAttempt(
      Change<OrchestratorHome> change,
      Surface surface,
      Function<Deadline, OrchestratorDoor> doors) {
    super(change);
    this.surface = surface;
    this.doors = doors;
  }

  @Override
  protected OrchestratorDoor door() {
    return requireNonNull(aim).door();
  }

  /** The door is chosen only now, as a daemon may have come or gone while the lock was awaited. */
  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    Bindings bindings = BindingStore.read(home, deadline);
    Binding live = bindings.liveOn(surface).orElse(null);
    if (live == null) {
      snapshot.warning(
          change
              .mutation()
              .ref()
              .flatMap(bindings::find)
              .filter(named -> !named.isLive())
              .map(named -> "The binding " + change.id() + " has " + named.state() + ".")
              .orElse("Only the profile " + Text.quoted(home.profile()) + " was searched."));
    } else if (!change.mutation().ref().orElse(live.ref()).equals(live.ref())) {
      snapshot.warning(
          "The binding that is live there is " + live.ref().id() + ", not " + change.id() + ".");
    } else {
      Set<SessionRef> known = bindings.on(surface).stream().map(Binding::ref).collect(toSet());
      aim = new Aim(live, known, doors.apply(deadline));
      snapshot
          .add(observe(Role.TARGET, live).activity(door().activity()).build())
          .notice(
              Notice.COPY_REMAINS,
              "The worker's transcript stays. The next message on this surface starts a new"
                  + " conversation.");
    }
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    Aim aimed = requireNonNull(aim);
    Bindings bindings = BindingStore.read(home, deadline);
    List<Binding> newer =
        bindings.on(surface).stream().filter(each -> !aimed.known().contains(each.ref())).toList();
    Binding stored = bindings.find(aimed.target().ref()).orElse(null);
    if (stored != null) {
      snapshot.add(observe(Role.TARGET, stored).build());
    } else if (!newer.isEmpty()) {
      // A surface has one live binding at most, and the routing table keeps only its latest.
      snapshot.add(
          ended(Role.TARGET, aimed.target(), "ended, and replaced by " + newer.get(0).ref().id()));
      if (receipt.status() == Receipt.Status.LOST) {
        snapshot.warning(
            "The store no longer says why the binding ended, so something else may have ended it.");
      }
    }

    Binding named = door().named().orElse(null);
    if (named == null) {
      newer.forEach(binding -> snapshot.add(observe(Role.BYSTANDER, binding).build()));
    } else if (!named.startedAs(aimed.target())) {
      snapshot
          .add(ended(Role.BYSTANDER, named, "ended, as the reply says"))
          .warning(
              "The orchestrator ended another binding than the one that was observed: the one that"
                  + " started on "
                  + Text.quoted(named.surface().key())
                  + " at "
                  + Text.excerpt(named.startedAt())
                  + ".");
    }
    door().caveat().ifPresent(snapshot::warning);
  }

  private Observation.Builder observe(Role role, Binding binding) {
    return observe(role, binding.row(), binding.state(), binding.wasEndedBy(verb));
  }

  /** Observes a binding that is over, and whose record the store may no longer have. */
  private Observation ended(Role role, Binding binding, String state) {
    return observe(role, binding.row().toBuilder().archived(true).build(), state, true).build();
  }

  private Observation.Builder observe(Role role, SessionRow row, String state, boolean marked) {
    Trace trace = Trace.of("binding", Trace.Place.of(row.archived()), state);
    return observation(role, row)
        .traces(List.of(trace))
        .pristine(row.archived())
        .resetMark(
            marked ? "in profile " + home.profile() + ", " + trace : ResetMarks.NOT_ENDED_AS_ASKED);
  }
}
