package dev.sessioncontrol.opencode.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.backup.TableRows;
import dev.sessioncontrol.support.internal.conversation.SqlRecords;
import dev.sessioncontrol.support.internal.store.SqlRow;
import dev.sessioncontrol.support.internal.store.Sqlite;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads all of a session from the database, with no program. */
record DatabaseExport(Function<Deadline, Sqlite> opener, Tables tables, String id)
    implements Export {
  /** A row's JSON lacks the ids that its columns have. */
  private static final SqlRecords MESSAGES =
      new SqlRecords(
          "json_set(data, '$.id', id, '$.sessionID', session_id)",
          "message WHERE id = ?",
          MessageFields.KEYS);

  private static final SqlRecords PARTS =
      new SqlRecords(
          "json_set(data, '$.id', id, '$.sessionID', session_id, '$.messageID', message_id)",
          "part WHERE id = ?",
          MessageFields.KEYS);

  /** The rows of a table, those that meet a condition, which no export holds. */
  private record Extra(String table, String owner, String condition, String words) {
    Extra(String table, String condition, String words) {
      this(table, "session_id", condition, words);
    }
  }

  private static final List<Extra> EXTRAS =
      List.of(
          new Extra("todo", "TRUE", "its to-do list"),
          new Extra("session_input", "promoted_seq IS NULL", "the prompts that wait in its queue"),
          new Extra("session_inbox", "TRUE", "the prompts that wait in its queue"),
          new Extra("schedule", "TRUE", "its schedules"),
          new Extra("instruction_entry", "TRUE", "the instructions that were added to it"),
          new Extra("kilo_board_message", "board_root_session_id", "TRUE", "its agents' board"));

  private static final Pattern BLOB = Pattern.compile("(?!data:).*([0-9a-f]{64})");

  @Override
  public JsonNode info(Deadline deadline) {
    try (Sqlite database = opener.apply(deadline)) {
      return database
          .first("SELECT * FROM " + tables.sessions() + " WHERE id = ?", id)
          .map(tables::info)
          .orElseThrow(BackupParts::goneMeanwhile);
    }
  }

  @Override
  public String stamp(Deadline deadline) {
    String query =
        "SELECT count(*) || ' ' || total(octet_length(data)) || ' ' || total(%s) AS stamp FROM %s"
            + " WHERE session_id = ?";
    try (Sqlite database = opener.apply(deadline)) {
      return SessionDetails.contentsIn(database, tables)
          .map(table -> query.formatted(database.columnOrNull(table, "time_updated"), table))
          .flatMap(sums -> database.list(row -> row.requireText("stamp"), sums, id).stream())
          .collect(joining(", "));
    }
  }

  @Override
  public OptionalLong apiMessages(Deadline deadline) {
    String count = "SELECT count(*) AS messages FROM session_message WHERE session_id = ?";
    try (Sqlite database = opener.apply(deadline)) {
      return database.hasTable("session_message")
          ? OptionalLong.of(database.query(count, id).get(0).number("messages"))
          : OptionalLong.empty();
    }
  }

  @Override
  public List<String> extras(Deadline deadline) {
    String any = "SELECT 1 FROM %s WHERE %s = ? AND %s";
    try (Sqlite database = opener.apply(deadline)) {
      return EXTRAS.stream()
          .filter(extra -> database.columns(extra.table()).contains(extra.owner()))
          .filter(
              extra ->
                  database.exists(
                      any.formatted(extra.table(), extra.owner(), extra.condition()), id))
          .map(Extra::words)
          .distinct()
          .toList();
    }
  }

  @Override
  public void writeMessages(Engine engine, OutputStream out, Deadline deadline) throws IOException {
    try (Sqlite database = opener.apply(deadline)) {
      if (engine == Engine.CLASSIC) {
        writeClassic(database, out);
      } else {
        String query =
            "SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq";
        JsonArrays.write(
            visitor -> scan(database, query, id, row -> visitor.accept(message(database, row))),
            out);
      }
    }
  }

  /** One message may have the diffs of a whole project, so none is parsed or held. */
  private void writeClassic(Sqlite database, OutputStream out) throws IOException {
    String messages = "SELECT id, %s FROM message WHERE session_id = ? ORDER BY time_created, id";
    String parts = "SELECT id, %s FROM part WHERE message_id = ? ORDER BY id";
    writeArray(
        database,
        messages.formatted(MESSAGES.columns()),
        id,
        message -> {
          out.write("{\"info\":".getBytes(UTF_8));
          copy(database, MESSAGES, message, out);
          out.write(",\"parts\":".getBytes(UTF_8));
          writeArray(
              database,
              parts.formatted(PARTS.columns()),
              message.requireText("id"),
              part -> copy(database, PARTS, part, out),
              out);
          out.write('}');
        },
        out);
  }

  private static void copy(Sqlite database, SqlRecords records, SqlRow row, OutputStream out)
      throws IOException {
    try (InputStream record = records.open(database, row, List.of(row.requireText("id")))) {
      record.transferTo(out);
    }
  }

  /** Rows of parts take the place of a message's content, and attachments that of their hashes. */
  private static JsonNode message(Sqlite database, SqlRow row) {
    String messageId = row.requireText("id");
    ObjectNode message = object(row).put("id", messageId).put("type", row.requireText("type"));
    if (message.has("content") && database.hasTable("session_part")) {
      String query = "SELECT data FROM session_part WHERE message_id = ? ORDER BY ordinal";
      List<ObjectNode> parts = database.list(DatabaseExport::object, query, messageId);
      if (!parts.isEmpty()) {
        message.putArray("content").addAll(parts);
      }
    }
    for (JsonNode file : message.path("files")) {
      blobOf(database, file).ifPresent(data -> ((ObjectNode) file).put("data", data).remove("uri"));
    }
    for (JsonNode part : message.path("content")) {
      for (JsonNode file : part.at("/state/content")) {
        String start = "data:" + file.path("mime").asText() + ";base64,";
        blobOf(database, file).ifPresent(data -> ((ObjectNode) file).put("uri", start + data));
      }
    }
    return message;
  }

  /** Returns, in Base64, an attachment that is stored apart from its message. */
  private static Optional<String> blobOf(Sqlite database, JsonNode file) {
    Matcher uri = BLOB.matcher(file.path("uri").asText());
    return uri.matches() && database.hasTable("blob")
        ? database
            .first("SELECT data FROM blob WHERE hash = ?", uri.group(1))
            .map(blob -> Base64.getEncoder().encodeToString(blob.bytes("data")))
        : Optional.empty();
  }

  private static ObjectNode object(SqlRow row) {
    if (row.json("data") instanceof ObjectNode object) {
      return object;
    }
    throw StoreErrors.unreadable(row.file(), "a message of the session is not JSON", null);
  }

  private static void writeArray(
      Sqlite database, String query, String key, TableRows.RowWriter element, OutputStream out)
      throws IOException {
    AtomicBoolean hasElement = new AtomicBoolean();
    out.write('[');
    scan(
        database,
        query,
        key,
        row -> {
          if (hasElement.getAndSet(true)) {
            out.write(',');
          }
          element.write(row);
        });
    out.write(']');
  }

  private static void scan(Sqlite database, String query, String key, TableRows.RowWriter writer)
      throws IOException {
    TableRows.forEach(visitor -> database.scan(query, List.of(key), visitor), writer);
  }
}
