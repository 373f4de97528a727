package dev.sessioncontrol;

import dev.sessioncontrol.Pruning.Skip;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Decides what a {@link Pruning} may take, and says why it spares the rest. */
record PruneRules(SessionVerb verb, Instant cutoff, boolean includePinned) {
  List<BatchResult<SessionPlan>> plan(
      SessionControl control,
      List<SessionRow> found,
      Function<SessionRef, SessionMutation> mutationOf,
      Consumer<Skip> onSkip) {
    List<SessionRow> rows = new ArrayList<>();
    for (SessionRow row : found) {
      if (isProtected(row)) {
        onSkip.accept(pinned(row));
      } else if (verb == SessionVerb.DELETE || !row.archived()) {
        rows.add(row);
      }
    }
    // A fork that is spared blocks its source, so the rest is planned again until nothing is.
    while (true) {
      List<BatchResult<SessionPlan>> plans =
          control.planAll(verb, rows.stream().map(SessionRow::ref).map(mutationOf).toList());
      List<SessionRow> kept = new ArrayList<>();
      for (int i = 0; i < rows.size(); i++) {
        SessionRow row = rows.get(i);
        sparedBy(plans.get(i), row).ifPresentOrElse(onSkip, () -> kept.add(row));
      }
      if (kept.size() == rows.size()) {
        return plans;
      }
      rows = kept;
    }
  }

  /** Tells a change that one of the rules stopped at the last moment from one that failed. */
  static Optional<Skip> sparedBy(SessionControlException error, SessionRow row) {
    if (error.effect() != Effect.NONE) {
      return Optional.empty();
    }
    return switch (error.reason()) {
      case STALE -> Optional.of(used(row));
      case IN_USE -> Optional.of(inUse(row));
      case BLOCKED -> error.blockers().stream().findFirst().map(blocker -> blocked(row, blocker));
      default -> Optional.empty();
    };
  }

  private Optional<Skip> sparedBy(BatchResult<SessionPlan> result, SessionRow listed) {
    SessionPlan plan = result.value().orElse(null);
    if (plan == null) {
      return result
          .error()
          .filter(error -> error.kind() != Reason.Kind.FAILED)
          .map(error -> new Skip(listed, "refused", error.getMessage()));
    }
    if (plan.activity() == Activity.BUSY) {
      return Optional.of(inUse(listed));
    }
    if (!plan.blockers().isEmpty()) {
      return Optional.of(blocked(listed, plan.blockers().get(0)));
    }
    // The plan is a newer look than the listing was.
    SessionRow now = plan.row().orElse(listed);
    if (isProtected(now)) {
      return Optional.of(pinned(listed));
    }
    if (isNewer(now) || (listed.archived() && !now.archived())) {
      return Optional.of(used(listed));
    }
    return plan.affected().stream()
        .filter(row -> isNewer(row) || isProtected(row))
        .findFirst()
        .map(
            row ->
                new Skip(
                    listed,
                    "takes_along",
                    "it would take along "
                        + row.ref().id()
                        + ", which is "
                        + (isNewer(row) ? "newer" : "pinned")));
  }

  private boolean isNewer(SessionRow row) {
    return !row.updatedAt().isBefore(cutoff);
  }

  private boolean isProtected(SessionRow row) {
    return !includePinned && row.pinned().orElse(false);
  }

  private static Skip pinned(SessionRow row) {
    return new Skip(row, "pinned", "it is pinned");
  }

  private static Skip inUse(SessionRow row) {
    return new Skip(row, "in_use", "something is using it");
  }

  private static Skip used(SessionRow row) {
    return new Skip(row, "used", "it has just been used or changed");
  }

  private static Skip blocked(SessionRow row, SessionRef blocker) {
    return new Skip(row, "blocked", "it is blocked by " + blocker.id() + ", which stays");
  }
}
