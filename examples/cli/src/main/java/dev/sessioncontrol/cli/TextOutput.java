package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Pruning;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.internal.ShellWords;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/** Prints results on standard output, and errors and remarks on standard error. */
record TextOutput(Terminal terminal, Display display) implements Output {
  static final int WIDEST_TITLE = 48;

  /** What the later lines of a message start with. */
  static final String INDENT = "    ";

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);

  @Override
  public void page(SessionPage page, SessionQuery query) {
    new ListingText(terminal, display).print(page.sessions(), query, false);
    afterRows(page);
  }

  /** Says what a page lacks: any row, what could not be read, and the pages that follow. */
  void afterRows(SessionPage page) {
    if (page.sessions().isEmpty() && page.problems().isEmpty()) {
      terminal.hint("No conversations match.");
    }
    page.problems().forEach(this::problem);
    page.nextCursor()
        .ifPresent(cursor -> terminal.hint("There are more. Use --all, or " + toGoOn(cursor)));
  }

  @Override
  public void hits(SearchPage page, SearchQuery query) {
    searchText().print(page.hits());
    afterHits(page, query);
  }

  /** Does as {@link #afterRows}, and says what was not searched. */
  void afterHits(SearchPage page, SearchQuery query) {
    page.problems().forEach(this::problem);
    if (page.hits().isEmpty()) {
      terminal.hint(SearchText.nothingFound(page));
    }
    page.nextCursor()
        .ifPresentOrElse(
            cursor -> terminal.hint("There may be more. Use --all, or " + toGoOn(cursor)),
            () -> searchText().printNotSearched(query));
  }

  /** Returns the option that gives more. A cursor is for programs. */
  String toGoOn(String cursor) {
    return terminal.remarksReachAPerson() ? "--limit N." : "--cursor " + cursor;
  }

  SearchText searchText() {
    return new SearchText(terminal, display);
  }

  @Override
  public void usage(UsageReport report, SessionQuery query, UsageReport.By by, boolean bySize) {
    if (!report.groups().isEmpty()) {
      new UsageText(terminal, display, report, by, bySize).print();
    } else if (report.problems().isEmpty()) {
      terminal.hint("No conversations match.");
    }
    report.problems().forEach(this::problem);
    if (query.state() == SessionQuery.State.ACTIVE) {
      terminal.hint("Not counted: archived conversations (--state all).");
    }
  }

  @Override
  public void harnesses(List<HarnessInfo> harnesses) {
    new HarnessText(terminal, display).printDoors(harnesses);
  }

  @Override
  public void harness(HarnessInfo harness) {
    new HarnessText(terminal, display).printDoors(harness);
  }

  @Override
  public void transcript(TranscriptPage page) {
    new TranscriptText(terminal, display).print(page);
  }

  @Override
  public void entries(Iterator<SessionEntry> entries) {
    new TranscriptText(terminal, display).print(entries);
  }

  /** With a control character blanked out, the line would name another folder. */
  @Override
  public void resume(ResumeCommand command) {
    String line = command.toShellLine();
    if (!line.equals(Terminal.printable(line))) {
      throw Cli.invalid(
          "The command holds a control character, and cannot be printed. Use --json.");
    }
    terminal.print(line);
  }

  @Override
  public void checkups(List<Checkup> checkups) {
    new HarnessText(terminal, display).printCheckups(checkups);
  }

  @Override
  public void skipped(Pruning.Skip skip) {
    terminal.print("skipped " + skip.row().ref() + ": " + Flags.inPlaceOfSettings(skip.message()));
  }

  @Override
  public void problem(SessionProblem problem) {
    lines("problem: " + problem).forEach(terminal::note);
  }

  @Override
  public void plan(SessionPlan plan) {
    PlanText.lines(plan).forEach(terminal::print);
  }

  @Override
  public void outcome(SessionMutationOutcome outcome) {
    boolean ends = PlanText.endsABinding(outcome.harness(), outcome.verb());
    if (terminal.isQuiet()) {
      // The id of a new conversation is a result, and no mere report.
      if ((outcome.verb() == SessionVerb.NEW && !ends) || outcome.verb() == SessionVerb.FORK) {
        terminal.print(outcome.ref().toText());
      }
      outcome
          .warnings()
          .forEach(
              warning ->
                  lines("warning: " + outcome.ref() + ": " + warning).forEach(terminal::note));
      return;
    }
    String done =
        switch (outcome.verb()) {
          case NEW -> ends ? "ended" : "started";
          case RESET -> "reset";
          case FORK -> "forked into";
          case DELETE -> outcome.backup().isPresent() ? "trashed" : "deleted";
          case ARCHIVE, UNARCHIVE, RENAME, RESTORE -> outcome.verb().wireName() + "d";
        };
    terminal.print(
        display
            .line()
            .add(Style.GOOD, (outcome.changed() ? "" : "already ") + done)
            .add(" " + outcome.ref()));
    if (!outcome.ran().isEmpty()) {
      terminal.print(detail("ran", outcome.ran()));
    }
    terminal.print(detail("proof", outcome.proof().toString()));
    outcome.backup().ifPresent(backup -> terminal.print(detail("backup", file(backup))));
    outcome.affected().forEach(ref -> terminal.print(detail("also", ref.id())));
    outcome
        .warnings()
        .forEach(warning -> lines(detail("warning", warning)).forEach(terminal::print));
  }

  @Override
  public void backup(SessionBackup backup) {
    if (!terminal.isQuiet()) {
      terminal.print("backed up " + PlanText.name(backup.row()));
      terminal.print(detail("backup", file(backup)));
    }
  }

  @Override
  public void backupPlan(SessionRow row, boolean onlyIfChanged) {
    terminal.print(
        "would back up " + PlanText.name(row) + (onlyIfChanged ? ", if it has changed" : ""));
  }

  @Override
  public void backups(List<SessionBackup> backups, List<Notice> unreadable) {
    BackupTable.lines(display, backups).forEach(terminal::print);
    problems(unreadable);
    terminal.hint(backups.isEmpty() ? "No backups match." : Amounts.of(backups) + ".");
  }

  @Override
  public void discarded(List<SessionBackup> backups, List<Notice> unreadable, boolean isDone) {
    if (!isDone) {
      BackupTable.lines(display, backups).forEach(terminal::print);
    }
    problems(unreadable);
    if (!isDone || !terminal.isQuiet()) {
      terminal.print((isDone ? "discarded " : "would discard ") + Amounts.of(backups));
    }
  }

  private void problems(List<Notice> unreadable) {
    unreadable.forEach(notice -> lines("problem: " + notice.message()).forEach(terminal::note));
  }

  private static String file(SessionBackup backup) {
    return backup.path() + " (" + Amounts.ofBytes(backup.sizeBytes()) + ")";
  }

  @Override
  public void setup(SdkInstallation sdk, SetupCommand.Progress progress) {
    List<String> lines =
        switch (progress) {
          case NOT_NEEDED -> List.of("already set up: claude-code can archive and delete");
          case PLANNED -> sdk.plan();
          case DONE ->
              List.of(
                  "installed " + SdkInstallation.PACKAGE + " in " + sdk.folder(),
                  detail("ran", sdk.command().line()),
                  detail("proof", "claude-code can now archive, unarchive and delete"));
        };
    lines.forEach(terminal::print);
  }

  @Override
  public void error(SessionMutation mutation, SessionControlException error) {
    Object target = mutation.ref().<Object>map(ref -> ref).orElse(mutation.harness());
    lines("error: " + target + ": " + error.getMessage()).forEach(terminal::note);
    terminal.note(detail("reason", error.reason().name()));
    error.ran().ifPresent(ran -> terminal.note(detail("ran", ran)));
    terminal.note(detail("effect", effect(error)));
  }

  @Override
  public void error(SessionControlException error) {
    lines("error: " + error.getMessage()).forEach(terminal::note);
  }

  /**
   * Rewords a message of the library, and keeps its lines, since one may be a command to paste.
   * Those after the first are indented, so that none can pass for a line of the tool's own.
   */
  static List<String> lines(String message) {
    return List.of(Flags.inPlaceOfSettings(message).replace("\n", "\n" + INDENT).split("\n", -1));
  }

  static String time(Instant time) {
    return TIME.format(time.atZone(ZoneId.systemDefault()));
  }

  /** Returns the words by which a command names a conversation, quoted for a shell. */
  static String arguments(SessionRef ref) {
    return ref.harness()
        + " "
        + ShellWords.quote(ref.id())
        + ref.profile().map(ShellWords::quote).map(" --profile "::concat).orElse("");
  }

  static String detail(String label, String text) {
    return "  %-9s%s".formatted(label, text);
  }

  private static String effect(SessionControlException error) {
    return switch (error.effect()) {
      case NONE -> "NONE: nothing was changed";
      case PARTIAL -> "PARTIAL: some of the change was made";
      case UNKNOWN -> "UNKNOWN: the change may have been made, or may yet be";
    };
  }
}
