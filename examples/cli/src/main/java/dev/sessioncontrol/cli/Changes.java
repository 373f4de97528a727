package dev.sessioncontrol.cli;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Asks where there is no way back, runs a batch and reports it. */
record Changes(Cli cli, SessionControl control, SessionVerb verb) {
  /**
   * Asks about plans that have been shown, and returns why they may not be run, if they may not.
   */
  Optional<SessionControlException> ask(List<BatchResult<SessionPlan>> results) {
    List<SessionPlan> plans = plansOf(results);
    if (plans.isEmpty()) {
      return Optional.empty();
    }
    int count = rowsOf(plans).size();
    boolean keepsBackups = results.stream().anyMatch(result -> result.mutation().keepBackup());
    String question = "Go ahead with " + Amounts.of(count, "conversation") + "?";
    String caution = caution(plans, keepsBackups);
    boolean fitsOneLine =
        caution.isEmpty() || (caution + question + " [y/N] yes").length() < cli.display().columns();
    if (!fitsOneLine) {
      cli.terminal().note(caution.strip());
    }
    return cli.ask(
        fitsOneLine ? caution + question : question, keepsBackups ? "trash" : verb.wireName());
  }

  /**
   * Reports that the plans were not agreed to, and returns the exit code. A program gets an error
   * for each of them, and a person one line.
   */
  int reportRefusal(List<BatchResult<SessionPlan>> plans, SessionControlException refusal) {
    List<BatchResult<SessionPlan>> refused =
        plans.stream()
            .map(
                plan ->
                    BatchResult.<SessionPlan>failure(plan.mutation(), plan.error().orElse(refusal)))
            .toList();
    if (cli.json()) {
      return report(refused, cli.output()::plan);
    }
    if (refusal.reason() == Reason.CANCELLED) {
      cli.terminal().note("Not confirmed. Nothing was changed.");
    } else {
      cli.output().error(refusal);
    }
    return exitCode(refused);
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

  static boolean losesNothing(SessionPlan plan) {
    return plan.reversible()
        && plan.notices().stream().map(Notice::code).noneMatch(Notice.NOT_RESTORED::equals);
  }

  static List<SessionPlan> plansOf(List<BatchResult<SessionPlan>> results) {
    return results.stream().flatMap(result -> result.value().stream()).toList();
  }

  /** Returns the conversations of some plans, with those that go along, each once. */
  static Collection<SessionRow> rowsOf(List<SessionPlan> plans) {
    Map<SessionRef, SessionRow> rows = new LinkedHashMap<>();
    plans.stream()
        .flatMap(plan -> Stream.concat(plan.row().stream(), plan.affected().stream()))
        .forEachOrdered(row -> rows.putIfAbsent(row.ref(), row));
    return rows.values();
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
    return exitCode(results);
  }

  static <T> int exitCode(List<BatchResult<T>> results) {
    return results.stream()
        .flatMap(result -> result.error().stream())
        .findFirst()
        .map(error -> Cli.exitCode(error.kind()))
        .orElse(0);
  }
}
