package dev.sessioncontrol.idehost.plugin;

import dev.sessioncontrol.AsyncSessionControl;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutationOutcome;
import java.util.function.Consumer;
import java.util.function.Function;

/** Makes a change in the background, and says how it went. */
final class Changes {
  private final AsyncSessionControl async;
  private final PlanBar planBar;
  private final StatusLine status;
  private final Runnable onEnded;

  Changes(AsyncSessionControl async, PlanBar planBar, StatusLine status, Runnable onEnded) {
    this.async = async;
    this.planBar = planBar;
    this.status = status;
    this.onEnded = onEnded;
  }

  void make(String done, Function<SessionControl, SessionMutationOutcome> call) {
    run(call, outcome -> status.showOutcome(done, outcome));
  }

  /** Makes a delete that keeps a backup, and offers to restore that very backup. */
  void trash(Function<SessionControl, SessionMutationOutcome> call) {
    run(
        call,
        outcome -> {
          status.showOutcome("Trashed", outcome);
          outcome.backup().ifPresent(backup -> status.offerUndo(() -> restore(backup)));
        });
  }

  void restore(SessionBackup backup) {
    make("Restored", control -> control.restore(backup));
  }

  void discard(SessionBackup backup) {
    run(
        control -> {
          control.discard(backup);
          return backup;
        },
        gone -> status.showNote("Discarded the backup of “" + Looks.title(gone.row()) + "”."));
  }

  /** A change that fails may have done a part, or kept a backup, so the views follow that too. */
  private <T> void run(Function<SessionControl, T> call, Consumer<T> onResult) {
    planBar.dismiss();
    status.showNote("Working…");
    Background.whenDone(
        async.call(call),
        onResult.andThen(result -> onEnded.run()),
        failure -> {
          status.showFailure(failure);
          onEnded.run();
        });
  }
}
