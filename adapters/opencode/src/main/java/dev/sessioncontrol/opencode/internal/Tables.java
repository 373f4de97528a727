package dev.sessioncontrol.opencode.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import java.util.List;
import java.util.Optional;

/** How one {@link Generation} keeps sessions in the database. */
interface Tables {
  /** Returns the name of the table of sessions. */
  String sessions();

  /** Returns the SQL condition under which a row of that table is archived. */
  String isArchived(Sqlite database);

  /** Returns the tables that hold what was said, as JSON in {@code data}, by {@code session_id}. */
  List<String> contents();

  /** Returns the engines whose messages a session may have, the first one first. */
  List<Engine> engines();

  /** Returns the SQL for the bytes that a session {@code s} has outside of those. */
  String otherBytes(Sqlite database);

  /** Gives a whole row of the table of sessions the shape that the routes give it. */
  ObjectNode info(SqlRow session);

  LastTurn lastTurn(Sqlite database, String id);

  /** Returns whether all the sessions of the generation before have been copied. */
  boolean isUpgraded(Sqlite database);

  /** Tells of what has been done through the generation before since then, and is not shown. */
  Optional<String> unseenUse(Sqlite database);

  /** Tells of a copy of a session that the generation before keeps. */
  Optional<String> olderCopy(Sqlite database, String id);
}
