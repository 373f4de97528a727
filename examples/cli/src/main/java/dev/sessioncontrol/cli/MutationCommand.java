package dev.sessioncontrol.cli;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import java.net.URI;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What every changing command does: plan, ask where there is no way back, run and report. */
abstract class MutationCommand implements Callable<Integer> {
  private final Cli cli;
  private final SessionVerb verb;

  @Parameters(
      index = "0",
      paramLabel = "HARNESS",
      description = "Such as codex, opencode or supercode.")
  private String harness = "";

  @Option(names = "--dry-run", description = "Show the plan, and change nothing.")
  private boolean dryRun;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask before a change that cannot be undone.")
  private boolean yes;

  @Option(
      names = "--when-busy",
      paramLabel = "ACTION",
      description = "refuse (the default), stop or proceed.")
  private WhenBusy whenBusy = WhenBusy.REFUSE;

  @Option(
      names = "--profile",
      paramLabel = "PROFILE",
      description = "The profile that holds the conversation.")
  private @Nullable String profile;

  @Option(names = "--base-url", paramLabel = "URL", description = "The harness's running server.")
  private @Nullable URI baseUrl;

  MutationCommand(Cli cli, SessionVerb verb) {
    this.cli = cli;
    this.verb = verb;
  }

  /** Returns the mutations to make, each built from a builder that has the shared options. */
  abstract List<SessionMutation> mutations(Supplier<SessionMutation.Builder> base);

  @Override
  public final Integer call() {
    HarnessId id = HarnessId.of(harness);
    List<SessionMutation> given =
        mutations(() -> SessionMutation.builder(id).profile(profile).whenBusy(whenBusy));
    Output output = cli.output();
    try (SessionControl control = cli.open(id, baseUrl)) {
      List<SessionMutation> mutations =
          given.stream().map(mutation -> connected(control, mutation)).toList();
      if (dryRun) {
        return report(control.planAll(verb, mutations), output::plan);
      }
      return report(
          destroys(mutations)
              ? runAsAgreed(control, control.planAll(verb, mutations))
              : run(control, mutations),
          output::outcome);
    }
  }

  /** Opens a connection where no other door would do. The control closes it. */
  private SessionMutation connected(SessionControl control, SessionMutation mutation) {
    boolean onlyLive =
        control.supports(mutation.harness(), verb)
            && control.doors(mutation.harness(), verb).stream()
                .allMatch(door -> door.kind() == SessionDoor.Kind.LIVE);
    return mutation
        .ref()
        .filter(ref -> onlyLive)
        .map(ref -> mutation.toBuilder().connection(control.connect(ref)).build())
        .orElse(mutation);
  }

  /** A {@code new} that names a conversation or a surface is a reset by another name. */
  private boolean destroys(List<SessionMutation> mutations) {
    return switch (verb) {
      case DELETE, RESET -> true;
      case NEW ->
          mutations.stream()
              .anyMatch(mutation -> mutation.session().or(mutation::surface).isPresent());
      case ARCHIVE, UNARCHIVE, RENAME -> false;
    };
  }

  private List<BatchResult<SessionMutationOutcome>> runAsAgreed(
      SessionControl control, List<BatchResult<SessionPlan>> plans) {
    List<SessionMutation> planned =
        plans.stream()
            .flatMap(
                result ->
                    result
                        .value()
                        .map(plan -> result.mutation().toBuilder().expecting(plan).build())
                        .stream())
            .toList();
    Optional<SessionControlException> refusal =
        planned.isEmpty() || yes ? Optional.empty() : ask(plans);
    Iterator<BatchResult<SessionMutationOutcome>> done =
        refusal.isPresent()
            ? planned.stream()
                .map(
                    mutation ->
                        BatchResult.<SessionMutationOutcome>failure(mutation, refusal.get()))
                .iterator()
            : run(control, planned).iterator();
    List<BatchResult<SessionMutationOutcome>> results = new ArrayList<>();
    for (BatchResult<SessionPlan> plan : plans) {
      results.add(
          plan.error().isPresent()
              ? BatchResult.failure(plan.mutation(), plan.error().get())
              : done.next());
    }
    return results;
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
            "This cannot be undone. Go ahead with "
                + count
                + (count == 1 ? " conversation?" : " conversations?"))
        ? Optional.empty()
        : Optional.of(SessionControlException.of(Reason.CANCELLED, "Not confirmed."));
  }

  private List<BatchResult<SessionMutationOutcome>> run(
      SessionControl control, List<SessionMutation> mutations) {
    try (ProgressBar progress = new ProgressBar(cli.terminal(), verb, mutations.size())) {
      return control.mutateAll(verb, mutations, progress);
    }
  }

  /** Prints one result for each id, and returns the exit code of the first error. */
  private <T> int report(List<BatchResult<T>> results, Consumer<T> print) {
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
