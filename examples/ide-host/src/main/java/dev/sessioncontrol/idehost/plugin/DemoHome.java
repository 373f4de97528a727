package dev.sessioncontrol.idehost.plugin;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.nativestore.NativeMessage;
import dev.sessioncontrol.nativestore.NativeStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.sqlite.SQLiteConfig;

/** Fills an empty folder with made-up conversations, in the layouts of three harnesses. */
public final class DemoHome implements Consumer<Path> {
  /** The user speaks first, and then they take turns. */
  private record Chat(int minutesAgo, String project, String title, List<String> turns) {
    Chat(int minutesAgo, String project, String title, String... turns) {
      this(minutesAgo, project, title, List.of(turns));
    }

    Instant time() {
      return Instant.now().minus(Duration.ofMinutes(minutesAgo));
    }

    String folder() {
      return "/projects/" + project;
    }
  }

  private static final List<Chat> NATIVE =
      List.of(
          new Chat(
              12,
              "checkout",
              "Flaky retry test in PaymentClient",
              "PaymentClientTest.retriesOnTimeout fails about once in twenty runs on CI. Why?",
              "The test sleeps for 200 ms and expects the retry by then. The back-off adds"
                  + " up to 250 ms of jitter, so it sometimes comes later.",
              "Can we make it deterministic without removing the jitter?",
              "Yes. PaymentClient now takes a Clock and a random source, and the test advances both"
                  + " by hand. It passed 500 runs in a row."),
          new Chat(
              190,
              "docs-site",
              "<html><b>Why is this title not bold?</b>",
              "Is a title ever rendered as markup?",
              "No. It is shown as it was typed."),
          new Chat(
              4400,
              "billing",
              "Sketch the invoice export",
              "CSV or JSON lines?",
              "CSV, in UTF-8."));

  private static final List<Chat> OPENCODE =
      List.of(
          new Chat(
              47,
              "billing",
              "Index the orders table by customer",
              "The order history page takes four seconds, so people retry.",
              "It scans every order. An index on (customer_id, created_at) serves it directly."),
          new Chat(1500, "checkout", "Move to Java 21", "What breaks?", "Two reflective calls."));

  private static final List<Chat> CODEX =
      List.of(
          new Chat(
              3,
              "checkout",
              "Add idempotency keys to refunds",
              "Add idempotency keys to refunds",
              "A retry now returns the first refund."),
          new Chat(
              2900,
              "docs-site",
              "Find the broken links in the guide",
              "Find the broken links in the guide",
              "Six fail even on a retry, all to renamed pages."));

  @Override
  public void accept(Path home) {
    try {
      writeNative(NativeStore.atDefault(Map.of("HOME", home.toString())));
      writeOpenCode(Files.createDirectories(home.resolve(".local/share/opencode")));
      writeCodex(Files.createDirectories(home.resolve(".codex/sessions/2026/01/02")));
    } catch (IOException | SQLException e) {
      throw new IllegalStateException("Could not write the demo into " + home, e);
    }
  }

  private static void writeNative(NativeStore store) throws IOException {
    for (Chat chat : NATIVE) {
      SessionRef ref = store.create(chat.title, Path.of(chat.folder()));
      store.save(
          ref,
          IntStream.range(0, chat.turns.size())
              .mapToObj(turn -> NativeMessage.of(role(turn), chat.turns.get(turn)))
              .toList());
      Files.setLastModifiedTime(
          store.folder().resolve(ref.id() + ".jsonl"), FileTime.from(chat.time()));
    }
  }

  private static void writeOpenCode(Path folder) throws SQLException {
    try (Connection database =
        new SQLiteConfig().createConnection("jdbc:sqlite:" + folder.resolve("opencode.db"))) {
      database.setAutoCommit(false);
      run(database, "CREATE TABLE session (id, parent_id, directory, title, time_updated)");
      run(database, "CREATE TABLE message (id, session_id, time_created, data)");
      run(database, "CREATE TABLE part (id, message_id, data)");
      for (Chat chat : OPENCODE) {
        String id = "ses_demo" + chat.minutesAgo;
        long time = chat.time().toEpochMilli();
        run(
            database,
            "INSERT INTO session VALUES (?, NULL, ?, ?, ?)",
            id,
            chat.folder(),
            chat.title,
            time);
        for (int turn = 0; turn < chat.turns.size(); turn++) {
          String message = id + "_" + turn;
          ObjectNode info = object().put("role", role(turn));
          ObjectNode part = object().put("type", "text").put("text", chat.turns.get(turn));
          run(
              database,
              "INSERT INTO message VALUES (?, ?, ?, ?)",
              message,
              id,
              time,
              info.toString());
          run(database, "INSERT INTO part VALUES (?, ?, ?)", message, message, part.toString());
        }
      }
      database.commit();
    }
  }

  private static void writeCodex(Path folder) throws IOException {
    for (Chat chat : CODEX) {
      UUID id = UUID.randomUUID();
      List<String> lines = new ArrayList<>();
      lines.add(entry("session_meta", object().put("id", id.toString()).put("cwd", chat.folder())));
      for (int turn = 0; turn < chat.turns.size(); turn++) {
        String type = turn % 2 == 0 ? "user_message" : "agent_message";
        lines.add(
            entry("event_msg", object().put("type", type).put("message", chat.turns.get(turn))));
      }
      Path rollout = folder.resolve("rollout-2026-01-02T03-04-05-" + id + ".jsonl");
      Files.setLastModifiedTime(Files.write(rollout, lines), FileTime.from(chat.time()));
    }
  }

  private static String role(int turn) {
    return turn % 2 == 0 ? "user" : "assistant";
  }

  private static String entry(String type, ObjectNode payload) {
    return object().put("type", type).set("payload", payload).toString();
  }

  private static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  private static void run(Connection database, String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = database.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      statement.execute();
    }
  }
}
