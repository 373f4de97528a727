package dev.sessioncontrol.orchestrator.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Observes the binding that is live on a surface, and what becomes of that very binding. */
final class OrchestratorAttempt implements Attempt {
  private static final String NOT_ENDED_AS_ASKED = "not ended as asked";

  /** The binding to end, the ones that its surface had by then, and the way to it. */
  private record Aim(Binding target, Set<SessionRef> known, OrchestratorDoor door) {}

  private final Request request;
  private final Optional<SessionRef> named;
  private final OrchestratorHome home;
  private final Function<Deadline, OrchestratorDoor> doors;
  private final Function<Deadline, Optional<String>> version;
  private @Nullable Aim aim;
  private @Nullable Answer answer;

  OrchestratorAttempt(
      Request request,
      Optional<SessionRef> named,
      OrchestratorHome home,
      Function<Deadline, OrchestratorDoor> doors,
      Function<Deadline, Optional<String>> version) {
    this.request = request;
    this.named = named;
    this.home = home;
    this.doors = doors;
    this.version = version;
  }

  /** A save writes every profile, so two cold runs on one home could undo each other. */
  @Override
  public String lockKey() {
    return Folders.real(home.root()).toString();
  }

  /** A save may replace the database. One that is gone shows no ended binding, and so no proof. */
  @Override
  public List<Path> storePaths() {
    return List.of(home.store(request.profile()).folder());
  }

  @Override
  public Optional<String> version(Deadline deadline) {
    return version.apply(deadline);
  }

  @Override
  public String ran() {
    String words = Optional.ofNullable(answer).map(Answer::words).orElse(request.narration());
    return aim == null ? words : words + " [" + aim.door().name() + "]";
  }

  /** The door is chosen only now, as a daemon may have come or gone while the lock was awaited. */
  @Override
  public Snapshot before(Deadline deadline) {
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    Bindings bindings = read(deadline);
    Binding live = bindings.liveOn(request.surface()).orElse(null);
    if (live == null) {
      return snapshot
          .warning("Only the profile " + Text.quoted(request.profile()) + " was searched.")
          .build();
    }
    if (named.isPresent() && !named.get().equals(live.ref())) {
      return snapshot
          .warning(
              "The binding that is live there is "
                  + live.ref().id()
                  + ", not "
                  + named.get().id()
                  + ".")
          .build();
    }
    aim =
        new Aim(
            live,
            bindings.on(request.surface()).stream().map(Binding::ref).collect(toSet()),
            doors.apply(deadline));
    return snapshot
        .add(observe(live.row(), live.state(), false).activity(aim.door().activity()).build())
        .notice(
            Notice.COPY_REMAINS,
            "The worker's transcript stays. The next message on this surface starts a new"
                + " conversation.")
        .build();
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    Aim aimed = requireNonNull(aim);
    answer = aimed.door().open(request, deadline);
    Answer.Ended ended = answer.ended();
    if (ended == null || ended.is(aimed.target())) {
      return answer.receipt();
    }
    // Something was changed, though this is no answer to what was meant.
    return Receipt.lost(
        Reason.NOT_VERIFIED,
        "The orchestrator ended another binding than the one that was observed: the one that"
            + " started on "
            + Text.quoted(ended.surface().key())
            + " at "
            + Text.excerpt(ended.startedAt())
            + ".");
  }

  @Override
  public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    Aim aimed = requireNonNull(aim);
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    Bindings bindings = read(deadline);
    List<Binding> newer =
        bindings.on(request.surface()).stream()
            .filter(binding -> !aimed.known().contains(binding.ref()))
            .toList();
    boolean acted =
        receipt.status() == Receipt.Status.OK || receipt.status() == Receipt.Status.LOST;
    boolean hitAnother = acted && hitAnother(aimed.target(), newer);
    if (hitAnother) {
      snapshot.warning("The request seems to have met a newer conversation: list the bindings.");
    }

    Binding stored = bindings.find(aimed.target().ref()).orElse(null);
    if (stored != null) {
      boolean endedAsAsked =
          acted ? !hitAnother && stored.wasEndedBy(request.verb()) : !stored.isLive();
      snapshot.add(observe(stored.row(), stored.state(), endedAsAsked).build());
    } else if (!newer.isEmpty()) {
      // A surface has one live binding at most, and the routing table keeps only its latest.
      SessionRow ended = aimed.target().row().toBuilder().archived(true).build();
      snapshot.add(
          observe(ended, "ended, and replaced by " + newer.get(0).ref().id(), !hitAnother).build());
      if (receipt.status() == Receipt.Status.LOST) {
        snapshot.warning(
            "The store no longer says why the binding ended, so something else may have ended it.");
      }
    }
    aimed.door().caveat().ifPresent(snapshot::warning);
    return snapshot.build();
  }

  /** A request names only a surface, and so ends whichever binding is live when it arrives. */
  private boolean hitAnother(Binding target, List<Binding> newer) {
    return Optional.ofNullable(answer)
        .map(Answer::ended)
        .map(ended -> !ended.is(target))
        .orElseGet(() -> newer.stream().anyMatch(binding -> binding.wasEndedBy(request.verb())));
  }

  private Bindings read(Deadline deadline) {
    return home.store(request.profile()).read(deadline);
  }

  private Observation.Builder observe(SessionRow row, String state, boolean endedAsAsked) {
    Trace trace = Trace.of("binding", Trace.Place.of(row.archived()), state);
    return Observation.builder(Role.TARGET, row)
        .traces(List.of(trace))
        .resetMark(
            endedAsAsked ? "in profile " + request.profile() + ", " + trace : NOT_ENDED_AS_ASKED);
  }
}
