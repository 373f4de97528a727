package dev.sessioncontrol.cli;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Pruning;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Sums up a prune on one screen: before it, for the person who is to agree, and after it. */
final class PruneText {
  /** What a prune does with a conversation. */
  enum Action {
    ARCHIVE("archive", "Archived"),
    TRASH("trash", "Trashed"),
    DELETE("delete", "Deleted");

    private final String toDo;
    private final String done;

    Action(String toDo, String done) {
      this.toDo = toDo;
      this.done = done;
    }

    SessionVerb verb() {
      return this == ARCHIVE ? SessionVerb.ARCHIVE : SessionVerb.DELETE;
    }
  }

  private static final int NEWEST = 3;
  private static final int MOST_HARNESSES_IN_ROWS = 5;

  /** The command itself, the heading, the hint below, and a question that may take two. */
  private static final int OTHER_LINES = 5;

  private final Display display;
  private final Action action;
  private final Pruning pruning;
  private final List<SessionPlan> plans;
  private final Collection<SessionRow> rows;

  PruneText(Display display, Action action, Pruning pruning) {
    this.display = display;
    this.action = action;
    this.pruning = pruning;
    this.plans = Changes.plansOf(pruning.plans());
    this.rows = Changes.rowsOf(plans);
  }

  /** Returns what would go and what would not. If nothing would, it says why. */
  List<Line> plan(SessionQuery query, Optional<Duration> idle) {
    Tally losses = new Tally();
    Tally warnings = new Tally();
    for (SessionPlan plan : plans) {
      for (Notice notice : plan.notices()) {
        (notice.code().equals(Notice.NOT_RESTORED) ? losses : warnings)
            .add(plan.row().orElseThrow().ref(), notice.message());
      }
    }
    Digest digest = new Digest(display);
    idle.ifPresent(
        span ->
            digest.add("cut-off", Style.FAINT, cutOff(query.updatedBefore().orElseThrow(), span)));
    if (query.missingCwd()) {
      digest.add("only", Style.FAINT, "those whose folder is gone");
    }
    digest
        .add("from", Style.FAINT, harnesses(digest.width()))
        .add("newest", Style.FAINT, newest(digest.width()))
        .add("skipped", Style.WARNING, Tally.of(pruning.skipped()).entries())
        .add("fails", Style.BAD, failures(pruning.plans()))
        .add("problem", Style.BAD, problems())
        .add("lost", Style.WARNING, losses.entries())
        .add("warning", Style.WARNING, warnings.entries());
    if (!plans.isEmpty()) {
      digest.add("undo", Style.FAINT, undo());
      if (action == Action.ARCHIVE) {
        digest.add("space", Style.FAINT, "Archiving frees none. --trash or --delete does.");
      }
    }
    return under(heading(query), digest);
  }

  /** Returns what was done, and last what it freed. */
  List<Line> result(Pruning.Result result) {
    List<SessionMutationOutcome> outcomes =
        result.outcomes().stream().flatMap(each -> each.value().stream()).toList();
    Tally warnings = new Tally();
    outcomes.forEach(
        each -> each.notices().forEach(notice -> warnings.add(each.ref(), notice.message())));
    List<Pruning.Skip> skips =
        Stream.concat(pruning.skipped().stream(), result.skipped().stream()).toList();
    Digest digest =
        new Digest(display)
            .add("skipped", Style.WARNING, Tally.of(skips).entries())
            .add("failed", Style.BAD, failures(result.outcomes()))
            .add("problem", Style.BAD, problems())
            .add("warning", Style.WARNING, warnings.entries());
    if (result.conversations() > 0) {
      if (action == Action.TRASH) {
        digest.add("undo", Style.FAINT, "`backups` lists them, and `restore ID` brings one back.");
      }
      digest.add("freed", Style.GOOD, freed(result, outcomes));
    }
    return under(
        action.done + " " + Amounts.of(result.conversations(), "conversation") + ".", digest);
  }

  private List<Line> under(String heading, Digest digest) {
    List<Line> lines = new ArrayList<>(List.of(display.line().add(Style.HEADING, heading)));
    lines.addAll(digest.lines(Math.max(0, display.rows() - OTHER_LINES)));
    return lines;
  }

  private String heading(SessionQuery query) {
    if (!plans.isEmpty()) {
      return "Would "
          + action.toDo
          + " "
          + Amounts.of(rows.size(), "conversation")
          + ", "
          + size(rows)
          + ".";
    }
    int chosen = pruning.skipped().size() + pruning.plans().size();
    if (chosen > 0) {
      return "Cannot "
          + action.toDo
          + (chosen == 1
              ? " the one conversation that matches."
              : " any of the " + chosen + " conversations that match.");
    }
    if (!pruning.problems().isEmpty()) {
      return "Of what could be read, no conversation matches.";
    }
    if (action == Action.ARCHIVE && query.state() != SessionQuery.State.ACTIVE) {
      return "No conversation is left to archive. --trash or --delete takes archived ones.";
    }
    return query.state() == SessionQuery.State.ACTIVE && action != Action.ARCHIVE
        ? "No active conversation matches. --state all takes archived ones too."
        : "No conversation matches.";
  }

  /** The span is in words, since {@code 6m} is easily taken for six months. */
  private static String cutOff(Instant time, Duration idle) {
    boolean mayMeanMonths =
        idle.toHours() == 0 && idle.toMinutes() > 0 && idle.toSecondsPart() == 0;
    return TextOutput.time(time)
        + ": idle for over "
        + Times.inWords(idle)
        + (mayMeanMonths ? " (months are " + idle.toMinutes() + "mo)" : "");
  }

  /** Gives each harness a row, or where there are many, lets them share rows. */
  private List<String> harnesses(int width) {
    Map<HarnessId, List<SessionRow>> groups =
        rows.stream().collect(groupingBy(row -> row.ref().harness(), TreeMap::new, toList()));
    int names = groups.keySet().stream().mapToInt(id -> id.value().length()).max().orElse(0);
    int digits = Integer.toString(rows.size()).length();
    List<String> lines = new ArrayList<>();
    groups.forEach(
        (harness, own) -> {
          String count = Integer.toString(own.size());
          if (groups.size() <= MOST_HARNESSES_IN_ROWS) {
            int gap = names - harness.value().length() + 2 + digits - count.length();
            lines.add(harness + " ".repeat(gap) + count + "  " + size(own));
            return;
          }
          String entry = harness + " " + count + " (" + size(own) + ")";
          int last = lines.size() - 1;
          if (last >= 0 && lines.get(last).length() + 2 + entry.length() <= width) {
            lines.set(last, lines.get(last) + ", " + entry);
          } else {
            lines.add(entry);
          }
        });
    return lines;
  }

  /** These are the ones that would be missed first. */
  private List<String> newest(int width) {
    List<SessionRow> newest =
        rows.stream().sorted(comparing(SessionRow::updatedAt).reversed()).limit(NEWEST).toList();
    return RowTable.within(
        display, display.columns() - width, newest, RowTable.idsOf(List.copyOf(rows)));
  }

  private List<String> problems() {
    return pruning.problems().stream()
        .map(SessionProblem::toString)
        .map(Flags::inPlaceOfSettings)
        .toList();
  }

  private String undo() {
    List<String> lasting =
        plans.stream()
            .filter(plan -> !plan.reversible())
            .map(plan -> plan.harness().value())
            .distinct()
            .sorted()
            .toList();
    if (plans.stream().noneMatch(SessionPlan::reversible)) {
      return "not possible";
    }
    return lasting.isEmpty()
        ? PlanText.undo(action.verb())
        : "not possible for "
            + String.join(", ", lasting)
            + "; for the others "
            + PlanText.undo(action.verb());
  }

  private String freed(Pruning.Result result, List<SessionMutationOutcome> outcomes) {
    String size = size(result.bytes(), rows);
    long kept =
        outcomes.stream()
            .flatMap(each -> each.backup().stream())
            .distinct()
            .mapToLong(SessionBackup::sizeBytes)
            .sum();
    return switch (action) {
      case ARCHIVE ->
          "nothing: an archive stays on the disk. For that, prune again with --state archived and"
              + " --trash or --delete.";
      case TRASH ->
          size + ", less " + Amounts.ofBytes(kept) + " of backups (see `backups --discard`)";
      case DELETE -> size;
    };
  }

  /** Counts the failures that changed nothing. Any other is for the caller to print in full. */
  private static <T> List<String> failures(List<BatchResult<T>> results) {
    Tally tally = new Tally();
    for (BatchResult<T> result : results) {
      result
          .error()
          .filter(error -> error.effect() == Effect.NONE)
          .ifPresent(error -> tally.add(result.mutation().ref().orElseThrow(), error.getMessage()));
    }
    return tally.entries();
  }

  private static String size(Collection<SessionRow> rows) {
    return size(rows.stream().mapToLong(row -> row.sizeBytes().orElse(0)).sum(), rows);
  }

  /** Not every harness tells sizes, and unknown is not zero. */
  private static String size(long bytes, Collection<SessionRow> of) {
    if (of.stream().allMatch(row -> row.sizeBytes().isPresent())) {
      return Amounts.ofBytes(bytes);
    }
    return bytes == 0 ? "size unknown" : "at least " + Amounts.ofBytes(bytes);
  }
}
