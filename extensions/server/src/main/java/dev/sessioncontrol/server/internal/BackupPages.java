package dev.sessioncontrol.server.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.ValueWriter;
import dev.sessioncontrol.spi.PageCollector;
import java.io.File;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Hands out the backups a page at a time, newest first, and finds one by its id. A cursor holds the
 * time and the id of the last one given, so it outlives that backup.
 */
public final class BackupPages {
  private static final int MOST_BACKUPS = 5000;

  private record Position(Instant createdAt, String id) {
    static final Comparator<Position> ORDER =
        Comparator.comparing(Position::createdAt).thenComparing(Position::id).reversed();

    static Position of(SessionBackup backup) {
      return new Position(backup.createdAt(), backup.id());
    }

    static Position parse(String cursor) {
      int slash = cursor.indexOf('/');
      try {
        return new Position(
            Instant.parse(cursor.substring(0, Math.max(0, slash))), cursor.substring(slash + 1));
      } catch (DateTimeParseException e) {
        throw Checks.badArgument("cursor is not one that backups returned. Start with no cursor.");
      }
    }

    String cursor() {
      return createdAt + "/" + id;
    }

    boolean precedes(SessionBackup backup) {
      return ORDER.compare(this, of(backup)) < 0;
    }
  }

  private final SessionControl control;

  /**
   * The latest listing, since another opens every file. The control checks that one is still there.
   */
  private volatile Map<String, SessionBackup> listed = Map.of();

  public BackupPages(SessionControl control) {
    this.control = control;
  }

  /**
   * Returns the backup with an id. One whose file cannot be read is refused, and not called absent.
   */
  SessionBackup named(String id) {
    List<Notice> problems = new ArrayList<>();
    return Optional.ofNullable(listed.get(id))
        .or(() -> Optional.ofNullable(list(problems).get(id)))
        .orElseThrow(
            () ->
                problems.stream()
                    .map(Notice::message)
                    .filter(message -> message.contains(File.separator + id + ".zip"))
                    .findFirst()
                    .map(Checks::badArgument)
                    .orElseGet(
                        () ->
                            SessionControlException.of(
                                Reason.NOT_FOUND,
                                "There is no backup with the id " + Text.quoted(id) + ".")));
  }

  /** Returns the backups whose row passes the query. Only the first page has the problems. */
  JsonMap page(SessionQuery query) {
    int limit = Checks.limit(query.limit(), MOST_BACKUPS);
    Optional<Position> after = query.cursor().map(Position::parse);
    List<Notice> problems = new ArrayList<>();
    List<SessionBackup> rest =
        list(problems).values().stream()
            .filter(backup -> after.map(last -> last.precedes(backup)).orElse(true))
            .filter(passing(query))
            .sorted(Comparator.comparing(Position::of, Position.ORDER))
            .toList();
    boolean goesOn = rest.size() > limit;
    return new JsonMap()
        .withEach("backups", goesOn ? rest.subList(0, limit) : rest, ValueWriter::backup)
        .with("next_cursor", goesOn ? Position.of(rest.get(limit - 1)).cursor() : null)
        .withEach("problems", after.isEmpty() ? problems : List.of(), ValueWriter::notice);
  }

  private Map<String, SessionBackup> list(List<Notice> problems) {
    Map<String, SessionBackup> byId = new HashMap<>();
    control.backups(problems::add).forEach(backup -> byId.put(backup.id(), backup));
    listed = byId;
    return byId;
  }

  /** A page with room for every row takes just those that pass its filters, as in a listing. */
  private static Predicate<SessionBackup> passing(SessionQuery query) {
    SessionQuery unlimited = query.toBuilder().limit(Integer.MAX_VALUE).build();
    Map<HarnessId, PageCollector> pages = new HashMap<>();
    return backup -> {
      HarnessId harness = backup.row().ref().harness();
      return (query.harnesses().isEmpty() || query.harnesses().contains(harness))
          && pages
              .computeIfAbsent(harness, id -> new PageCollector(id, unlimited, null))
              .offer(backup.row());
    };
  }
}
