package dev.sessioncontrol.cli;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Pruning;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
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
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Prints results on standard output, and errors and remarks on standard error. */
record TextOutput(Terminal terminal, Map<String, String> environment) implements Output {
  static final int WIDEST_TITLE = 48;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);

  @Override
  public void page(SessionPage page, SessionQuery query) {
    Table table =
        new Table("HARNESS", "PROFILE", "ID", "UPDATED", "STATE", "PARENT", "TITLE", "FOLDER");
    for (SessionRow row : page.sessions()) {
      table.add(
          row.ref().harness().value(),
          row.ref().profile().orElse(""),
          row.ref().id(),
          time(row.updatedAt()),
          query.state() == SessionQuery.State.ACTIVE ? "" : row.archived() ? "archived" : "active",
          row.parent().map(SessionRef::id).orElse(""),
          Table.cut(row.title().orElse(""), WIDEST_TITLE),
          row.cwd().orElse(""));
    }
    table.lines().forEach(terminal::print);
    if (page.sessions().isEmpty() && page.problems().isEmpty()) {
      terminal.note("No conversations match.");
    }
    page.problems().forEach(this::problem);
    page.nextCursor()
        .ifPresent(cursor -> terminal.note("There are more. Use --all, or --cursor " + cursor));
  }

  @Override
  public void hits(SearchPage page, SearchQuery query) {
    searchText().print(page.hits());
    page.problems().forEach(this::problem);
    if (page.hits().isEmpty()) {
      terminal.note(SearchText.nothingFound(page));
    }
    page.nextCursor()
        .ifPresentOrElse(
            cursor -> terminal.note("There may be more. Use --all, or --cursor " + cursor),
            () -> SearchText.notSearched(query).ifPresent(terminal::note));
  }

  SearchText searchText() {
    return new SearchText(terminal, Display.of(terminal, environment));
  }

  @Override
  public void usage(UsageReport report, SessionQuery query, UsageReport.By by) {
    if (!report.groups().isEmpty()) {
      new UsageText(terminal, Display.of(terminal, environment), report, by).print();
    } else if (report.problems().isEmpty()) {
      terminal.note("No conversations match.");
    }
    report.problems().forEach(this::problem);
    if (query.state() == SessionQuery.State.ACTIVE) {
      terminal.note("Not counted: archived conversations (--state all).");
    }
  }

  @Override
  public void harnesses(List<HarnessInfo> harnesses) {
    List<SessionVerb> verbs = List.of(SessionVerb.values());
    Table table =
        new Table(
            Stream.concat(Stream.of("HARNESS"), verbs.stream().map(SessionVerb::name))
                .toArray(String[]::new));
    for (HarnessInfo harness : harnesses) {
      table.add(
          Stream.concat(
                  Stream.of(harness.id().value()), verbs.stream().map(verb -> doors(harness, verb)))
              .toArray(String[]::new));
    }
    table.lines().forEach(terminal::print);
    terminal.note(
        "A dash has no door; one in brackets is closed on this machine. `doors HARNESS` says why.");
  }

  @Override
  public void harness(HarnessInfo harness) {
    Table table = new Table("VERB", "DOORS", "WHY NOT");
    for (SessionVerb verb : SessionVerb.values()) {
      table.add(
          verb.wireName(), doors(harness, verb), harness.availability(verb).reason().orElse(""));
    }
    table.lines().forEach(terminal::print);
  }

  /** The oldest message comes first, as in a chat. */
  @Override
  public void transcript(TranscriptPage page) {
    page.nextCursor()
        .ifPresent(cursor -> terminal.note("There are older messages. Use --cursor " + cursor));
    page.notices().forEach(terminal::warn);
    Deque<SessionEntry> oldestFirst = new ArrayDeque<>();
    page.messages().forEach(message -> oldestFirst.push(SessionEntry.of(message)));
    entries(oldestFirst.iterator());
  }

  /** Text is indented, so none can pose as a heading. */
  @Override
  public void entries(Iterator<SessionEntry> entries) {
    boolean any = false;
    while (!terminal.outputHasEnded() && entries.hasNext()) {
      SessionEntry entry = entries.next();
      entry.notice().ifPresent(terminal::warn);
      if (entry.kind() == SessionEntry.Kind.CONTEXT) {
        continue;
      }
      if (any) {
        terminal.print("");
      }
      any = true;
      terminal.print(
          entry.kind().wireName().replace('_', ' ')
              + entry.tool().map(tool -> "  " + tool).orElse("")
              + entry.time().map(time -> "  " + time(time)).orElse(""));
      entry
          .text()
          .lines()
          .forEach(line -> terminal.print(line.isEmpty() ? "" : "  " + line.replace("\t", "    ")));
    }
    if (!any) {
      terminal.note("There are no messages.");
    }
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
    checkups.forEach(checkup -> checkup.lines().forEach(terminal::print));
  }

  @Override
  public void skipped(Pruning.Skip skip) {
    terminal.print("skipped " + skip.row().ref() + ": " + skip.why());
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
    String done =
        switch (outcome.verb()) {
          case NEW -> "started";
          case RESET -> "reset";
          case FORK -> "forked into";
          case DELETE -> outcome.backup().isPresent() ? "trashed" : "deleted";
          case ARCHIVE, UNARCHIVE, RENAME, RESTORE -> outcome.verb().wireName() + "d";
        };
    terminal.print((outcome.changed() ? "" : "already ") + done + " " + outcome.ref());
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
    terminal.print("backed up " + PlanText.name(backup.row()));
    terminal.print(detail("backup", file(backup)));
  }

  @Override
  public void backupPlan(SessionRow row, boolean onlyIfChanged) {
    terminal.print(
        "would back up " + PlanText.name(row) + (onlyIfChanged ? ", if it has changed" : ""));
  }

  @Override
  public void backups(List<SessionBackup> backups, List<Notice> unreadable) {
    table(backups).forEach(terminal::print);
    problems(unreadable);
    terminal.note(backups.isEmpty() ? "No backups match." : Amounts.of(backups) + ".");
  }

  @Override
  public void discarded(List<SessionBackup> backups, List<Notice> unreadable, boolean isDone) {
    if (!isDone) {
      table(backups).forEach(terminal::print);
    }
    problems(unreadable);
    terminal.print((isDone ? "discarded " : "would discard ") + Amounts.of(backups));
  }

  static List<String> table(List<SessionBackup> backups) {
    Table table = new Table("HARNESS", "PROFILE", "ID", "COPIED", "SIZE", "TITLE", "BACKUP");
    for (SessionBackup backup : backups) {
      SessionRef ref = backup.row().ref();
      table.add(
          ref.harness().value(),
          ref.profile().orElse(""),
          ref.id(),
          time(backup.createdAt()),
          Amounts.ofBytes(backup.sizeBytes()),
          Table.cut(backup.row().title().orElse(""), WIDEST_TITLE),
          backup.id());
    }
    return table.lines();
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
   * Keeps the lines of a message, since one may be a command to paste. Those after the first are
   * indented, so that none can pass for a line of the tool's own.
   */
  static List<String> lines(String message) {
    return List.of(message.replace("\n", "\n    ").split("\n", -1));
  }

  static String time(Instant time) {
    return TIME.format(time.atZone(ZoneId.systemDefault()));
  }

  /** Returns the words by which a command names a conversation. */
  static String arguments(SessionRef ref) {
    return ref.harness() + " " + ref.id() + ref.profile().map(" --profile "::concat).orElse("");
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

  private static String doors(HarnessInfo harness, SessionVerb verb) {
    String doors = harness.doors(verb).stream().map(SessionDoor::toString).collect(joining(", "));
    return doors.isEmpty()
        ? "-"
        : harness.availability(verb).isAvailable() ? doors : "(" + doors + ")";
  }
}
