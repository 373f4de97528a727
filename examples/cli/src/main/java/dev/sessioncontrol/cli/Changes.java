package dev.sessioncontrol.cli;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.PlannedBatch;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Asks where there is no way back, runs a batch and reports it. */
record Changes(Cli cli, SessionControl control, SessionVerb verb) {
  /**
   * Runs exactly what was planned, once the user has agreed to whatever would be lost. A failed
   * plan stays a failure.
   */
  List<BatchResult<SessionMutationOutcome>> runAsAgreed(
      boolean yes, List<BatchResult<SessionPlan>> plans) {
    boolean isAgreed = yes || plansOf(plans).stream().allMatch(Changes::losesNothing);
    return ifAgreed(isAgreed, plans, () -> PlannedBatch.run(plans, this::run));
  }

  /** Does the work if the user agrees to the plans. If not, each of them is a failure. */
  List<BatchResult<SessionMutationOutcome>> ifAgreed(
      boolean yes,
      List<BatchResult<SessionPlan>> plans,
      Supplier<List<BatchResult<SessionMutationOutcome>>> work) {
    boolean needsNoAnswer = yes || plans.stream().allMatch(plan -> plan.error().isPresent());
    SessionControlException refusal = needsNoAnswer ? null : ask(plans).orElse(null);
    return refusal == null
        ? work.get()
        : plans.stream()
            .map(
                plan ->
                    BatchResult.<SessionMutationOutcome>failure(
                        plan.mutation(), plan.error().orElse(refusal)))
            .toList();
  }

  /** Shows the plans, and returns why they may not be carried out, if they may not. */
  private Optional<SessionControlException> ask(List<BatchResult<SessionPlan>> results) {
    List<SessionPlan> plans = plansOf(results);
    plans.forEach(plan -> PlanText.lines(plan).forEach(cli.terminal()::note));
    long count =
        plans.stream()
            .flatMap(plan -> Stream.concat(plan.row().stream(), plan.affected().stream()))
            .map(SessionRow::ref)
            .distinct()
            .count();
    boolean keepsBackups = results.stream().anyMatch(result -> result.mutation().keepBackup());
    return cli.ask(
        caution(plans, keepsBackups) + "Go ahead with " + Amounts.of(count, "conversation") + "?",
        keepsBackups ? "trash" : verb.wireName());
  }

  private String caution(List<SessionPlan> plans, boolean keepsBackups) {
    if (plans.stream().allMatch(Changes::losesNothing)) {
      return "";
    }
    if (keepsBackups && plans.stream().anyMatch(SessionPlan::reversible)) {
      return "Not all of this can be restored. ";
    }
    boolean trashCouldBeUndone =
        verb == SessionVerb.DELETE
            && plans.stream()
                .map(SessionPlan::harness)
                .distinct()
                .allMatch(harness -> control.supports(harness, SessionVerb.RESTORE));
    return trashCouldBeUndone
        ? "This cannot be undone. With `trash`, or `prune --trash`, it could be. "
        : "This cannot be undone. ";
  }

  private static boolean losesNothing(SessionPlan plan) {
    return plan.reversible()
        && plan.notices().stream().map(Notice::code).noneMatch(Notice.NOT_RESTORED::equals);
  }

  private static List<SessionPlan> plansOf(List<BatchResult<SessionPlan>> results) {
    return results.stream().flatMap(result -> result.value().stream()).toList();
  }

  List<BatchResult<SessionMutationOutcome>> run(List<SessionMutation> mutations) {
    try (ProgressBar progress = new ProgressBar(cli.terminal(), verb, mutations.size())) {
      // Another host has its own default, so the limit travels with each mutation.
      Duration timeout = cli.timeout().orElse(null);
      return control.mutateAll(
          verb,
          mutations.stream().map(each -> each.toBuilder().timeout(timeout).build()).toList(),
          progress);
    }
  }

  /** Prints one result for each id, and returns the exit code of the first error. */
  <T> int report(List<BatchResult<T>> results, Consumer<T> print) {
    for (BatchResult<T> result : results) {
      result.value().ifPresent(print);
      result.error().ifPresent(error -> cli.output().error(result.mutation(), error));
    }
    return results.stream()
        .flatMap(result -> result.error().stream())
        .findFirst()
        .map(error -> Cli.exitCode(error.kind()))
        .orElse(0);
  }
}
