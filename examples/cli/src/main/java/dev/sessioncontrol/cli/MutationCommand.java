package dev.sessioncontrol.cli;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.cli.Resolver.Match;
import dev.sessioncontrol.internal.PlannedBatch;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What every changing command does: plan, ask where there is no way back, run and report. */
abstract class MutationCommand implements Callable<Integer> {
  final Cli cli;
  private final SessionVerb verb;

  @Mixin private final Target target = new Target();

  @Option(names = "--dry-run", description = "Show the plan, and change nothing.")
  private boolean dryRun;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask before a change that cannot be undone. Ids must then be whole.")
  private boolean yes;

  @Option(
      names = "--when-busy",
      paramLabel = "ACTION",
      description = "refuse (the default), stop or proceed.")
  private WhenBusy whenBusy = WhenBusy.REFUSE;

  MutationCommand(Cli cli, SessionVerb verb) {
    this.cli = cli;
    this.verb = verb;
  }

  /** Returns the words that name the conversations: {@code [HARNESS] ID...}. */
  abstract List<String> words();

  /** Adds the command's own options to a mutation. */
  SessionMutation.Builder complete(SessionMutation.Builder mutation) {
    return mutation;
  }

  /** Tells the harness from the ids, of which there is one unless a command says otherwise. */
  Naming naming(Target target, SessionControl control) {
    return target.naming(control, words(), 1);
  }

  /** Returns the harness that changes, if that is not the conversation's own. */
  Optional<HarnessId> destination() {
    return Optional.empty();
  }

  @Override
  public final Integer call() {
    try (SessionControl control =
        destination().map(to -> target.open(cli, to)).orElseGet(() -> target.open(cli, words()))) {
      // A dry run goes by the same rule, so that it shows what the command would do without it.
      boolean mayAsk = !yes && cli.terminal().isInteractive();
      Naming naming = naming(target, control);
      Resolver resolver =
          new Resolver(
              cli,
              control,
              verb == SessionVerb.RESTORE ? Resolver.Among.BACKUPS : Resolver.Among.STORES,
              mayAsk ? Resolver.Takes.STARTS : Resolver.Takes.EXACT_IDS);
      HarnessId harness = naming.place().harness();
      if (harness != null && naming.ids().isEmpty() && mayNameNoConversation()) {
        return change(
            control,
            List.of(SessionMutation.builder(harness).profile(naming.place().profile())),
            true);
      }
      List<Match> matches = resolve(naming, resolver, control);
      int exitCode =
          change(
              control,
              matches.stream().map(match -> SessionMutation.builder(match.ref())).toList(),
              matches.stream().allMatch(Match::isCertain));
      if (exitCode == Cli.exitCode(Reason.Kind.INVALID)
          && !mayAsk
          && !cli.json()
          && namesNothing(matches, resolver)) {
        cli.terminal().hint(Resolver.IDS_ARE_EXACT);
      }
      return exitCode;
    }
  }

  /** Returns the conversations to change. */
  List<Match> resolve(Naming naming, Resolver resolver, SessionControl control) {
    return naming.resolve(resolver);
  }

  private boolean mayNameNoConversation() {
    return verb == SessionVerb.NEW || verb == SessionVerb.RESET;
  }

  private static boolean namesNothing(List<Match> matches, Resolver resolver) {
    return matches.stream().map(Match::ref).allMatch(resolver::isUnknown);
  }

  private int change(
      SessionControl control, List<SessionMutation.Builder> named, boolean isCertain) {
    List<SessionMutation> mutations =
        named.stream()
            .map(mutation -> connected(control, complete(mutation.whenBusy(whenBusy)).build()))
            .toList();
    Output output = cli.output();
    Changes changes = new Changes(cli, control, verb);
    if (dryRun) {
      return changes.report(control.planAll(verb, mutations), output::plan);
    }
    if (isCertain && !destroys(mutations)) {
      return changes.report(changes.run(mutations), output::outcome);
    }
    List<BatchResult<SessionPlan>> plans = control.planAll(verb, mutations);
    List<SessionPlan> sound = Changes.plansOf(plans);
    if (!yes && !(isCertain && sound.stream().allMatch(Changes::losesNothing))) {
      sound.forEach(plan -> PlanText.lines(plan).forEach(cli.terminal()::note));
      if (!sound.isEmpty()) {
        plans.forEach(plan -> PlanText.failure(plan).forEach(cli.terminal()::note));
      }
      Optional<SessionControlException> refusal = changes.ask(plans);
      if (refusal.isPresent()) {
        return changes.reportRefusal(plans, refusal.get());
      }
    }
    return changes.report(PlannedBatch.run(plans, changes::run), output::outcome);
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
      case ARCHIVE, UNARCHIVE, RENAME, FORK, RESTORE -> false;
    };
  }
}
