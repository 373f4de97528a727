package dev.sessioncontrol.server.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.UsageJson;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Hands out a report of usage, in pages if it has very many groups.
 *
 * <p>A report is kept between its pages, so that all are of one count. A cursor does not depend on
 * that: it holds how many groups were given and a hash of the report, so a new count can go on from
 * there, or tell that the figures have changed.
 */
public final class UsagePages {
  private static final int MOST_GROUPS = 5000;
  private static final int MOST_KEPT = 4;
  private static final Pattern CURSOR = Pattern.compile("1\\.(\\d{1,9})\\.(\\p{XDigit}{1,8})");

  private record Position(int given, String hash) {
    static Position parse(String cursor) {
      Matcher parts = CURSOR.matcher(cursor);
      if (!parts.matches()) {
        throw foreignCursor();
      }
      return new Position(Integer.parseInt(parts.group(1)), parts.group(2));
    }

    String cursor() {
      return "1." + given + "." + hash;
    }
  }

  private record Place(SessionQuery filters, UsageReport.By by, Position position) {}

  private final SessionControl control;
  private final Shelf<Place, UsageReport> waiting;

  public UsagePages(SessionControl control, Workers workers) {
    this.control = control;
    this.waiting = new Shelf<>(workers, MOST_KEPT, report -> {});
  }

  /**
   * Returns the groups from the query's cursor on. Each page has the whole total and the problems.
   */
  JsonMap page(SessionQuery query, UsageReport.By by) {
    SessionQuery filters = query.toBuilder().cursor(null).build();
    Optional<Position> from = query.cursor().map(Position::parse);
    if (from.isEmpty()) {
      UsageReport report = control.usage(filters, by);
      return page(report, new Place(filters, by, new Position(0, hash(report))));
    }
    Place place = new Place(filters, by, from.get());
    return page(waiting.take(place).orElseGet(() -> countAgain(place)), place);
  }

  private JsonMap page(UsageReport report, Place place) {
    int given = place.position().given();
    int size = report.groups().size();
    if (given > size) {
      throw foreignCursor();
    }
    Position next = new Position(Math.min(size, given + MOST_GROUPS), place.position().hash());
    boolean goesOn = next.given() < size;
    if (goesOn) {
      waiting.keep(new Place(place.filters(), place.by(), next), report);
    }
    return UsageJson.write(
            UsageReport.of(
                report.groups().subList(given, next.given()), report.total(), report.problems()))
        .with("next_cursor", goesOn ? next.cursor() : null);
  }

  private UsageReport countAgain(Place place) {
    UsageReport report = control.usage(place.filters(), place.by());
    if (!hash(report).equals(place.position().hash())) {
      throw SessionControlException.of(
          Reason.STALE,
          "The figures are not those of the first page any more. Start with no cursor.");
    }
    return report;
  }

  private static String hash(UsageReport report) {
    return Integer.toHexString(report.hashCode());
  }

  private static SessionControlException foreignCursor() {
    return Checks.badArgument("cursor is not one that usage returned. Start with no cursor.");
  }
}
