package dev.sessioncontrol.cli;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.opencoderuns.OpenCodeRuns;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunSelector;
import dev.sessioncontrol.opencoderuns.RunStatus;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "rm",
    description = "Forget a run that is not working, with its log. Its folder and branch stay.",
    preprocessor = FlagCheck.class,
    sortOptions = false)
final class RunsRemoveCommand extends RunsVerb {
  @Mixin private final Choice choice = new Choice();

  @Option(names = "--trash", description = "Remove its conversation too, and keep a backup.")
  private boolean trash;

  @Option(names = "--delete", description = "Remove its conversation too, for good.")
  private boolean delete;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask before removing the conversation.")
  private boolean yes;

  @Override
  public Integer call() {
    if (trash && delete) {
      throw Cli.invalid("Give --trash or --delete, not both.");
    }
    try (OpenCodeRuns runs = open()) {
      RunSelector selector = choice.selector();
      if (trash || delete) {
        Run run = runs.get(selector);
        removeConversation(run);
        // The branch may have been given another run while we asked.
        selector = RunSelector.of(run);
      }
      output().removed(runs.remove(selector), /* keepsConversation= */ !trash && !delete);
    }
    return 0;
  }

  /** The run's server may have had another database, so "not found" is not taken for deleted. */
  private static SessionPlan planDelete(SessionControl control, SessionMutation mutation, Run run) {
    try {
      return control.plan(SessionVerb.DELETE, mutation);
    } catch (SessionControlException e) {
      if (e.reason() != Reason.NOT_FOUND) {
        throw e;
      }
      throw SessionControlException.of(
          Reason.NOT_FOUND,
          "OpenCode has no conversation "
              + run.session()
              + " here, so the run stays. If that is deleted already, leave out --trash and"
              + " --delete.");
    }
  }

  /** This comes first, so that a run whose conversation could not be removed is still there. */
  private void removeConversation(Run run) {
    if (run.status() == RunStatus.WORKING) {
      throw SessionControlException.of(
          Reason.IN_USE, "The run is working. End it with `runs stop` first.");
    }
    SessionMutation.Builder mutation =
        SessionMutation.builder(SessionRef.of(HarnessId.OPENCODE, run.session())).keepBackup(trash);
    try (SessionControl control = cli().open()) {
      SessionPlan plan = planDelete(control, mutation.build(), run);
      if (!yes) {
        PlanText.lines(plan).forEach(cli().terminal()::note);
        Optional<SessionControlException> refusal =
            new Changes(cli(), control, SessionVerb.DELETE)
                .ask(List.of(BatchResult.success(mutation.build(), plan)));
        if (refusal.isPresent()) {
          throw refusal.get();
        }
      }
      cli().output().outcome(control.mutate(SessionVerb.DELETE, mutation.expecting(plan).build()));
    }
  }
}
