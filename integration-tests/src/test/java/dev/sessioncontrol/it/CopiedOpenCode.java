package dev.sessioncontrol.it;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * A real OpenCode 1 or Kilo whose sessions and turns are copies of one that it has made before,
 * which spares most tests the start of the user's server. The doors are the real ones.
 */
final class CopiedOpenCode implements SafetyFixture {
  private final RealOpenCode real;
  private final OriginalSession original;
  private int copies;
  private long lastTime;

  CopiedOpenCode(RealOpenCode real, OriginalSession original)
      throws IOException, InterruptedException {
    this.real = real;
    this.original = original;
    real.rememberVersion();
  }

  @Override
  public SessionRef create(String title) throws Exception {
    if (copies == 0) {
      original.copyTo(real.database());
      for (String table : List.of("event", "event_sequence", "part", "message", "session")) {
        Lab.sql(real.database(), "DELETE FROM " + table);
      }
    }
    String id = original.session().id() + "copy%03d".formatted(++copies);
    String folder = real.lab.project.toString();
    copy(
        "session",
        Map.of("id", "?1", "title", "?2", "directory", "?3", "path", "substr(?3, 2)"),
        id,
        title,
        folder);
    SessionRef session = SessionRef.of(real.harness, id);
    addTurn(session, "hello", "ok");
    return session;
  }

  /**
   * The ids of a turn sort after those of earlier copies, and before any that the program makes.
   */
  @Override
  public void addTurn(SessionRef ref, String prompt, String answer) throws SQLException {
    String order = "_%012d".formatted(++copies);
    lastTime = Math.max(lastTime + 2, System.currentTimeMillis());
    String time = "?3 + (data ->> 'role' = 'assistant')";
    copy(
        "message",
        Map.of(
            "session_id",
            "?1",
            "id",
            "replace(id, '_', ?2)",
            "time_created",
            time,
            "data",
            "json_replace(data, '$.parentID', replace(data ->> 'parentID', '_', ?2), '$.time.created', %s, '$.time.completed', %<s)"
                .formatted(time)),
        ref.id(),
        order,
        lastTime);
    copy(
        "part",
        Map.of(
            "session_id", "?1",
            "id", "replace(id, '_', ?2)",
            "message_id", "replace(message_id, '_', ?2)",
            "data", "json_replace(data, '$.text', iif(data ->> 'text' = 'hello', ?3, ?4))"),
        ref.id(),
        order,
        prompt,
        answer);
    Lab.sql(
        real.database(), "UPDATE session SET time_updated = ? WHERE id = ?", lastTime, ref.id());
  }

  /** Copies the original's rows of a table, with an expression in place of some columns. */
  private void copy(String table, Map<String, String> changed, Object... arguments)
      throws SQLException {
    original.copyRows(
        table, column -> changed.getOrDefault(column, column), real.database(), arguments);
  }

  @Override
  public Stored stored(SessionRef ref) throws SQLException {
    return Lab.sql(
            real.database(),
            "SELECT coalesce(time_archived, 0) FROM session WHERE id = ?",
            ref.id())
        .stream()
        .map(time -> time.equals("0") ? Stored.ACTIVE : Stored.ARCHIVED)
        .findFirst()
        .orElse(
            Lab.sql(real.database(), "SELECT 1 FROM part WHERE session_id = ?", ref.id()).isEmpty()
                ? Stored.ABSENT
                : Stored.TORN);
  }

  @Override
  public HarnessAdapter adapter() {
    return real.adapter();
  }

  @Override
  public SessionControl open(HarnessAdapter adapter) {
    return real.open(adapter);
  }

  @Override
  public SessionRef unknown() {
    return real.unknown();
  }

  @Override
  public String fingerprint(SessionRef ref) throws SQLException {
    return real.fingerprint(ref);
  }

  @Override
  public void pin(SessionRef ref) throws IOException {
    real.pin(ref);
  }

  @Override
  public void startUsing(SessionRef ref) throws Exception {
    real.startUsing(ref);
  }

  @Override
  public boolean moveStoreAside() throws IOException {
    return real.moveStoreAside();
  }

  @Override
  public boolean upgradeStore() throws Exception {
    return real.upgradeStore();
  }

  @Override
  public void breakStore() throws IOException {
    real.breakStore();
  }

  @Override
  public List<Map<String, String>> homeVariables() {
    return real.homeVariables();
  }

  @Override
  public List<SessionMutation> throughOtherDoors(SessionVerb verb, SessionMutation mutation)
      throws Exception {
    return real.throughOtherDoors(verb, mutation);
  }

  @Override
  public void close() {
    real.close();
  }
}
