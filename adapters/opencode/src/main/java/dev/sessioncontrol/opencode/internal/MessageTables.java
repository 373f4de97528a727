package dev.sessioncontrol.opencode.internal;

import dev.sessioncontrol.support.internal.store.Sqlite;

/**
 * The tables of an engine.
 *
 * @param order the column that orders messages. Their ids do not: those wrap every 795 days
 * @param partKey the column that names and orders the parts of a message
 */
record MessageTables(Engine engine, String messages, String order, String parts, String partKey) {
  static MessageTables of(Engine engine) {
    return engine == Engine.CLASSIC
        ? new MessageTables(engine, "message", "time_created", "part", "id")
        : new MessageTables(engine, "session_message", "seq", "session_part", "ordinal");
  }

  /** An older version 1 has no second engine, or only a table of copies, with no order. */
  boolean areIn(Sqlite database) {
    return engine != Engine.API || database.columns(messages).contains(order);
  }
}
