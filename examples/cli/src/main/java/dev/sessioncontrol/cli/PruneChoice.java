package dev.sessioncontrol.cli;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Plans a prune, and says which conversations it leaves alone and why. */
record PruneChoice(
    SessionControl control,
    SessionVerb verb,
    Instant cutoff,
    boolean includePinned,
    BiConsumer<SessionRow, String> onSkip) {
  List<BatchResult<SessionPlan>> plan(List<SessionRow> candidates) {
    List<SessionRow> rows = new ArrayList<>();
    for (SessionRow row : candidates) {
      if (isProtected(row)) {
        onSkip.accept(row, "it is pinned");
      } else if (verb == SessionVerb.DELETE || !row.archived()) {
        rows.add(row);
      }
    }
    // A fork that is spared blocks its source, so the rest is planned again until nothing is.
    while (true) {
      List<BatchResult<SessionPlan>> plans =
          control.planAll(verb, rows.stream().map(row -> SessionMutation.of(row.ref())).toList());
      List<SessionRow> kept = new ArrayList<>();
      for (int i = 0; i < rows.size(); i++) {
        SessionRow row = rows.get(i);
        whySkip(plans.get(i)).ifPresentOrElse(why -> onSkip.accept(row, why), () -> kept.add(row));
      }
      if (kept.size() == rows.size()) {
        return plans;
      }
      rows = kept;
    }
  }

  private Optional<String> whySkip(BatchResult<SessionPlan> result) {
    SessionPlan plan = result.value().orElse(null);
    if (plan == null) {
      return result
          .error()
          .filter(error -> error.kind() != Reason.Kind.FAILED)
          .map(SessionControlException::getMessage);
    }
    if (plan.activity() == Activity.BUSY) {
      return Optional.of("something is using it");
    }
    if (!plan.blockers().isEmpty()) {
      return Optional.of("it is blocked by " + plan.blockers().get(0).id() + ", which stays");
    }
    // The plan is a newer look than the listing was.
    if (plan.row().filter(row -> isNewer(row) || isProtected(row)).isPresent()) {
      return Optional.of("it has just been used");
    }
    return plan.affected().stream()
        .filter(row -> isNewer(row) || isProtected(row))
        .findFirst()
        .map(
            row ->
                "it would take along "
                    + row.ref().id()
                    + ", which is "
                    + (isNewer(row) ? "newer" : "pinned"));
  }

  private boolean isNewer(SessionRow row) {
    return !row.updatedAt().isBefore(cutoff);
  }

  private boolean isProtected(SessionRow row) {
    return !includePinned && row.pinned().orElse(false);
  }
}
