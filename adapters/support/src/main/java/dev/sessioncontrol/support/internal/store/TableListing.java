package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Pages through a table that has no index by time. SQLite sorts it for a first page, and the later
 * ones go by a snapshot of its keys. Thread-safe.
 */
public final class TableListing {
  /**
   * The rows to list.
   *
   * @param select a SELECT that ends in a condition, and has a column {@code id}
   * @param time its column with a row's time in epoch milliseconds, where NULL counts as 0
   * @param ref makes a reference of an id
   */
  public record Table(
      Sqlite database, String select, String time, Function<String, SessionRef> ref) {
    private Optional<SortKey> keyOf(SqlRow row, Consumer<String> problem) {
      String id = row.textOrEmpty("id");
      if (id.isBlank()) {
        problem.accept("A row of the sessions in " + database.file() + " has no id.");
        return Optional.empty();
      }
      return Optional.of(SortKey.of(Instant.ofEpochMilli(row.number(time)), ref.apply(id)));
    }
  }

  private static final int MOST_IDS = 1_000;

  private final KeySnapshot<String> keys = new KeySnapshot<>();

  /** Hands on the rows that a page wants, newest first, for the caller to offer to it. */
  public void fill(PageRequest request, Table table, Consumer<SqlRow> offer) {
    PageCollector page = request.page();
    List<Object> store = List.of(table.database().file(), table.select());
    Predicate<SqlRow> offerAndGoOn =
        row -> {
          Optional<SortKey> key = table.keyOf(row, page::problem);
          key.filter(page::wants).ifPresent(wanted -> offer.accept(row));
          return key.filter(found -> page.isFullAfter(found.updatedAt())).isEmpty();
        };
    if (request.after() == null) {
      long oldestWanted =
          request.query().updatedAfter().map(Instant::toEpochMilli).orElse(Long.MIN_VALUE);
      keys.firstPage(
          request,
          store,
          () ->
              newestFirst(
                  table,
                  "coalesce(" + table.time() + ", 0) BETWEEN ? AND ?",
                  List.of(oldestWanted, Sqlite.newestWanted(page)),
                  offerAndGoOn));
    } else {
      keys.fillInSteps(
          request, store, found -> scan(table, found), step -> read(table, step, offerAndGoOn));
    }
  }

  private static void scan(Table table, KeyWindow.Sink<String> found) {
    table
        .database()
        .scan(
            "SELECT id, " + table.time() + " FROM (" + table.select() + ")",
            List.of(),
            row -> {
              table.keyOf(row, found::problem).ifPresent(key -> found.add(key, key.ref().id()));
              return true;
            });
  }

  private static void read(
      Table table, List<KeyWindow.Entry<String>> entries, Predicate<SqlRow> visitor) {
    for (int from = 0; from < entries.size(); from += MOST_IDS) {
      List<String> ids =
          entries.subList(from, Math.min(entries.size(), from + MOST_IDS)).stream()
              .map(KeyWindow.Entry::where)
              .toList();
      newestFirst(table, "id IN (?" + ", ?".repeat(ids.size() - 1) + ")", ids, visitor);
    }
  }

  private static void newestFirst(
      Table table, String condition, List<?> arguments, Predicate<SqlRow> visitor) {
    String sql =
        "%s AND %s ORDER BY %s DESC, id".formatted(table.select(), condition, table.time());
    table.database().scan(sql, arguments, visitor);
  }
}
