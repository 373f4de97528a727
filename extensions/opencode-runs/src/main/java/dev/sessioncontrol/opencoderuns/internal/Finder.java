package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunSelector;
import dev.sessioncontrol.opencoderuns.internal.RunFiles.Entry;
import dev.sessioncontrol.spi.Deadline;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Finds the one run that a selector means. */
public record Finder(Workplace workplace) {

  /**
   * Asks the server first. OpenCode 1 gives one message for every reason not to attach, and version
   * 2 would create a conversation that it lacks.
   */
  public ResumeCommand attachCommand(RunSelector selector) {
    Run run = find(selector).run();
    Program program = workplace.program();
    Deadline deadline = workplace.step();
    RunsClient client = workplace.client(run.url(), deadline);
    if (client.folderOf(run.session(), deadline).isEmpty()) {
      throw SessionControlException.of(
          Reason.NOT_FOUND,
          "The conversation " + run.session() + " is no longer on " + run.url() + ".");
    }
    return ResumeCommand.builder(program.path().toString())
        .arguments(client.attachArguments(run))
        .cwd(run.cwd().toString())
        .build();
  }

  /** Changes the chosen run under its branch's lock. */
  <T> T underLock(RunSelector selector, BiFunction<Entry, Deadline, T> change) {
    String branch = find(selector).run().branch();
    return workplace.underLockOf(
        branch,
        deadline -> {
          // A start may have held the lock, and has changed the state since.
          Entry entry = find(selector);
          if (!entry.run().branch().equals(branch)) {
            throw SessionControlException.of(
                Reason.STALE,
                "The selector has just come to mean another branch's run. Try again.");
          }
          return change.apply(entry, deadline);
        });
  }

  Entry find(RunSelector selector) {
    return selector
        .session()
        .map(this::bySession)
        .or(() -> selector.branch().map(this::byBranch))
        .or(() -> selector.issue().map(this::byIssue))
        .or(() -> selector.cwd().map(this::byFolder))
        .orElseThrow(() -> Checks.badArgument("Choose a run by session, branch, issue or folder."));
  }

  private Entry bySession(String id) {
    return only(
        "the session " + Text.quoted(id), entry -> entry.run().session().equals(id.strip()));
  }

  private Entry byBranch(String branch) {
    return workplace
        .state()
        .read(branch)
        .orElseThrow(() -> notFound("the branch " + Text.quoted(branch)));
  }

  private Entry byIssue(Integer issue) {
    return only(
        "the issue " + issue,
        entry -> !entry.replaced() && entry.run().issue().equals(Optional.of(issue)));
  }

  private Entry byFolder(Path folder) {
    Entry entry = byBranch(Branches.current(folder, workplace));
    if (!Branches.checkout(entry.run().cwd()).equals(Branches.checkout(folder))) {
      throw SessionControlException.of(
          Reason.NOT_FOUND,
          "The run of "
              + Text.quoted(entry.run().branch())
              + " belongs to another checkout, "
              + entry.run().cwd()
              + ". If you mean that one, name its branch.");
    }
    return entry;
  }

  private Entry only(String what, Predicate<Entry> wanted) {
    List<SessionControlException> unreadable = new ArrayList<>();
    List<Entry> matches =
        workplace.state().readAll(unreadable::add).stream().filter(wanted).toList();
    if (matches.size() > 1) {
      List<String> branches = matches.stream().map(entry -> entry.run().branch()).sorted().toList();
      throw Checks.badArgument(
          "Several runs have "
              + what
              + ". Name one branch of "
              + Text.excerpt(String.join(", ", branches))
              + ".");
    }
    if (matches.isEmpty()) {
      throw unreadable.isEmpty()
          ? notFound(what)
          : RunFailures.after(unreadable.get(0), Effect.NONE, "No other run has " + what + ".");
    }
    return matches.get(0);
  }

  private static SessionControlException notFound(String what) {
    return SessionControlException.of(Reason.NOT_FOUND, "No run has " + what + ".");
  }
}
