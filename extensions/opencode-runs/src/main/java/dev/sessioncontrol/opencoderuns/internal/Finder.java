package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.opencodeclient.internal.OpenCodeRoutes;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunSelector;
import dev.sessioncontrol.opencoderuns.internal.RunFiles.Entry;
import dev.sessioncontrol.support.internal.http.HttpCall;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds the one run that a selector means. */
public record Finder(Workplace workplace) {

  /** Asks the server first, since OpenCode gives one message for every reason not to attach. */
  public ResumeCommand attachCommand(RunSelector selector) {
    Run run = find(selector).run();
    Program program = workplace.program();
    HttpCall session = OpenCodeRoutes.session(run.session());
    if (workplace.client(run.url()).readUnlessGone(session, workplace.step()).isEmpty()) {
      throw SessionControlException.of(
          Reason.NOT_FOUND,
          "The conversation " + run.session() + " is no longer on " + run.url() + ".");
    }
    return ResumeCommand.builder(program.path().toString())
        .arguments(
            Arguments.attach(
                ServerAddress.toReach(run.url()).toString(), run.session(), run.cwd().toString()))
        .cwd(run.cwd().toString())
        .build();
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
