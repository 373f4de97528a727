package dev.sessioncontrol.cli;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Reason;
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
  /** Runs exactly what was planned, once the user has agreed. A failed plan stays a failure. */
  List<BatchResult<SessionMutationOutcome>> runAsAgreed(
      boolean yes, List<BatchResult<SessionPlan>> plans) {
    return ifAgreed(yes, plans, () -> PlannedBatch.run(plans, this::run));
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
    Terminal terminal = cli.terminal();
    List<SessionPlan> plans = results.stream().flatMap(result -> result.value().stream()).toList();
    plans.forEach(plan -> PlanText.lines(plan).forEach(terminal::note));
    if (!terminal.isInteractive()) {
      return Optional.of(
          Cli.invalid(
              "There is no terminal to ask on. Add --yes to "
                  + verb.wireName()
                  + " without asking."));
    }
    long count =
        plans.stream()
            .flatMap(plan -> Stream.concat(plan.row().stream(), plan.affected().stream()))
            .map(SessionRow::ref)
            .distinct()
            .count();
    return terminal.confirm(
            (plans.stream().allMatch(SessionPlan::reversible) ? "" : "This cannot be undone. ")
                + "Go ahead with "
                + count
                + (count == 1 ? " conversation?" : " conversations?"))
        ? Optional.empty()
        : Optional.of(SessionControlException.of(Reason.CANCELLED, "Not confirmed."));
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
