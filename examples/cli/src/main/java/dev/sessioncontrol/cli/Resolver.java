package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.BuiltIn;
import dev.sessioncontrol.internal.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the conversations that names mean. An exact id wins, and is looked up by key. Only a start
 * needs a listing, which must be whole to show that the start is unique.
 */
final class Resolver {
  static final String IDS_ARE_EXACT = "With --yes, or with no terminal, a change needs whole ids.";

  private static final int MOST_CANDIDATES = 10;

  /** Where the conversations are. */
  enum Among {
    STORES,
    BACKUPS
  }

  /** Which names are accepted. */
  enum Takes {
    STARTS,
    EXACT_IDS
  }

  /**
   * A conversation that was named.
   *
   * @param isCertain false if the user should see which one it is before it is changed
   */
  record Match(SessionRef ref, boolean isCertain) {}

  /** Rows, with the failure of each harness that might have had more. */
  private record Found(List<SessionRow> rows, List<SessionProblem> failures) {}

  private final Cli cli;
  private final SessionControl control;
  private final Among among;
  private final Takes takes;
  private @Nullable List<SessionRow> backedUp;

  Resolver(Cli cli, SessionControl control, Among among, Takes takes) {
    this.cli = cli;
    this.control = control;
    this.among = among;
    this.takes = takes;
  }

  /**
   * Returns what a name means, or nothing if it has no harness and matches nothing. A name with a
   * harness that matches nothing is handed on as it is: the library knows best why it is not there,
   * and may yet find the remains of it.
   */
  Optional<Match> resolve(Name name) {
    HarnessId harness = name.place().harness();
    if (harness == null) {
      return byExactId(name).or(() -> takes == Takes.STARTS ? byStart(name) : Optional.empty());
    }
    Match asGiven = new Match(name.in(harness), true);
    if (takes == Takes.EXACT_IDS || !isUnknown(asGiven.ref())) {
      return Optional.of(asGiven);
    }
    Optional<Match> match = byStart(name);
    if (match.isEmpty() && cli.terminal().isInteractive()) {
      cli.terminal().hint("No id of " + harness + " starts with " + Text.quoted(name.id()) + ".");
    }
    return Optional.of(match.orElse(asGiven));
  }

  /** Returns whether it is known that no conversation has exactly this id. */
  boolean isUnknown(SessionRef ref) {
    Name name = new Name(new Name.Place(ref.harness(), ref.profile().orElse(null)), ref.id());
    Found found = lookUp(name, List.of(ref.harness()));
    return found.rows().isEmpty() && found.failures().isEmpty();
  }

  SessionControlException notFound(Name name) {
    String what =
        among == Among.BACKUPS ? "No backup is of a conversation" : "There is no conversation";
    String id = Text.quoted(name.id());
    return SessionControlException.of(
        Reason.NOT_FOUND,
        takes == Takes.STARTS
            ? what + " whose id starts with " + id + "."
            : what + " with the id " + id + ". " + IDS_ARE_EXACT);
  }

  /** Two harnesses can have the same id, so one that cannot be read leaves a doubt. */
  private Optional<Match> byExactId(Name name) {
    Found found = lookUp(name, new TreeSet<>(BuiltIn.HARNESSES));
    boolean isCertain = found.failures().isEmpty();
    if (!isCertain && takes == Takes.EXACT_IDS) {
      throw notProven(name, found);
    }
    return theOne(name, found.rows()).map(ref -> new Match(ref, isCertain));
  }

  private Optional<Match> byStart(Name name) {
    Found found = list(name);
    List<SessionRow> rows = found.rows();
    // A look by key misses another profile's conversation, and one of the user's own agents.
    List<SessionRow> exact = rows.stream().filter(row -> name.isIdOf(row.ref())).toList();
    Optional<SessionRef> one = theOne(name, exact.isEmpty() ? rows : exact);
    if (exact.isEmpty() && !found.failures().isEmpty()) {
      throw notProven(name, found);
    }
    return one.map(ref -> new Match(ref, false));
  }

  private Found lookUp(Name name, Collection<HarnessId> harnesses) {
    if (among == Among.BACKUPS) {
      return new Found(
          backedUp().stream().filter(row -> name.isIdOf(row.ref())).toList(), List.of());
    }
    Found found = new Found(new ArrayList<>(), new ArrayList<>());
    for (HarnessId harness : harnesses) {
      try {
        control.find(name.in(harness)).ifPresent(found.rows()::add);
      } catch (SessionControlException e) {
        // Any other kind says that this harness can have no such id.
        if (e.kind() == Reason.Kind.FAILED) {
          found.failures().add(SessionProblem.failed(harness, e.reason(), e.getMessage()));
        }
      }
    }
    return found;
  }

  private Found list(Name name) {
    List<SessionProblem> problems = new ArrayList<>();
    SessionQuery all = name.place().query().state(SessionQuery.State.ALL).children(true).build();
    Stream<SessionRow> listed =
        among == Among.BACKUPS ? backedUp().stream() : control.stream(all, problems::add);
    List<SessionRow> rows = listed.filter(row -> name.isStartOf(row.ref())).toList();
    return new Found(rows, problems.stream().filter(each -> each.failure().isPresent()).toList());
  }

  /** Returns one row for each conversation, that of its newest backup. */
  private List<SessionRow> backedUp() {
    if (backedUp == null) {
      Map<SessionRef, SessionRow> rows = new LinkedHashMap<>();
      for (SessionBackup backup : control.backups()) {
        rows.putIfAbsent(backup.row().ref(), backup.row());
      }
      backedUp = List.copyOf(rows.values());
    }
    return backedUp;
  }

  private Optional<SessionRef> theOne(Name name, List<SessionRow> rows) {
    if (rows.size() > 1) {
      throw ambiguous(name, rows);
    }
    return rows.stream().map(SessionRow::ref).findFirst();
  }

  private SessionControlException ambiguous(Name name, List<SessionRow> rows) {

    List<String> lines = new ArrayList<>();
    lines.add(
        Text.quoted(name.id()) + " fits " + rows.size() + " conversations. Name one of them:");
    lines.addAll(candidates(rows));
    if (rows.size() > MOST_CANDIDATES) {
      lines.add("and " + (rows.size() - MOST_CANDIDATES) + " more");
    }
    return Cli.invalid(String.join("\n", lines));
  }

  /** Where a start will not do, each line has the words to paste. */
  private List<String> candidates(List<SessionRow> rows) {
    List<SessionRow> shown = rows.subList(0, Math.min(rows.size(), MOST_CANDIDATES));
    Display display = cli.display();
    if (display.isTerminal() && takes == Takes.STARTS) {
      return RowTable.within(display, TextOutput.INDENT.length(), shown, RowTable.idsOf(rows));
    }
    return shown.stream()
        .map(
            row ->
                String.join(
                    "  ",
                    TextOutput.arguments(row.ref()),
                    Times.ago(row.updatedAt()),
                    Table.cut(RowTable.title(row), TextOutput.WIDEST_TITLE)))
        .map(Terminal::printable)
        .toList();
  }

  private static SessionControlException notProven(Name name, Found found) {
    SessionProblem failure = found.failures().get(0);
    return SessionControlException.of(
        failure.failure().orElseThrow(),
        "There is no telling what "
            + Text.quoted(name.id())
            + " names, as "
            + failure.harness()
            + " could not be read: "
            + failure.message()
            + found.rows().stream()
                .findFirst()
                .map(
                    row ->
                        "\nIf you mean this one, say so: "
                            + Terminal.printable(TextOutput.arguments(row.ref())))
                .orElse("\nName its harness, and give its whole id."));
  }
}
