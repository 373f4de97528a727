package dev.sessioncontrol.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.it.Lab;
import dev.sessioncontrol.it.RealClaude;
import dev.sessioncontrol.it.RealCodex;
import dev.sessioncontrol.it.RealGoose;
import dev.sessioncontrol.it.RealGrok;
import dev.sessioncontrol.it.RealHermes;
import dev.sessioncontrol.it.RealOpenCode;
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
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.sqlite.SQLiteConfig;

/** Fills stores with copies of one conversation that the real harness made, half an hour apart. */
final class Stores {
  private static final Duration APART = Duration.ofMinutes(30);
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH-mm-ss", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+(Z|\\+00:00)");
  private static final int PROJECTS = 20;

  private Stores() {}

  /** How much of its rollout each copy of a Codex thread has. */
  enum Length {
    /** Nothing, for where only names and rows are looked at. */
    EMPTY,
    /** Only the first line, which is what a delete reads of the other threads. */
    SHORT,
    WHOLE
  }

  /** Returns the threads, newest first. */
  static List<SessionRef> codex(RealCodex codex, int count, Length length) throws Exception {
    SessionRef original = codex.create("hello");
    String whole = Files.readString(codex.rollouts(original).get(0));
    String text =
        switch (length) {
          case EMPTY -> "";
          case SHORT -> whole.substring(0, whole.indexOf('\n') + 1);
          case WHOLE -> whole;
        };
    List<SessionRef> threads = new ArrayList<>(List.of(original));
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Instant time : times(count - 1)) {
      String id = id(time);
      String stamp = STAMP.format(time);
      Path file =
          codex
              .home
              .resolve("sessions")
              .resolve(stamp.substring(0, 10).replace('-', '/'))
              .resolve("rollout-" + stamp + "-" + id + ".jsonl");
      write(file, text.replace(original.id(), id), time);
      Map<String, Object> row = new HashMap<>(Map.of("id", id, "rollout_path", file.toString()));
      for (String column : List.of("created_at", "updated_at", "recency_at")) {
        row.put(column, time.getEpochSecond());
        row.put(column + "_ms", time.toEpochMilli());
      }
      rows.add(row);
      threads.add(SessionRef.of(HarnessId.CODEX, id));
    }
    copyRow(codex.index(), "threads", original, rows);
    return threads;
  }

  static List<SessionRef> openCode(RealOpenCode openCode, int count) throws Exception {
    SessionRef original = openCode.server().create(openCode.lab.project, Map.of("title", "hello"));
    openCode.stopServer();
    List<SessionRef> sessions = new ArrayList<>(List.of(original));
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Instant time : times(count - 1)) {
      String id = "ses_" + id(time).replace("-", "").substring(0, 26);
      rows.add(
          Map.of(
              "id", id, "time_created", time.toEpochMilli(), "time_updated", time.toEpochMilli()));
      sessions.add(SessionRef.of(HarnessId.OPENCODE, id));
    }
    copyRow(openCode.database(), "session", original, rows);
    return sessions;
  }

  /**
   * Returns the size of one transcript.
   *
   * @param whole false to keep only the lines of the prompt
   */
  static int claudeCode(RealClaude claude, int count, boolean whole) throws Exception {
    SessionRef original = claude.create("hello");
    Path first = claude.transcript(original);
    String text =
        whole
            ? Files.readString(first)
            : Files.readAllLines(first).stream()
                .filter(line -> line.contains("\"type\":\"user\""))
                .collect(Collectors.joining("\n", "", "\n"));
    int made = 0;
    for (Instant time : times(count - 1)) {
      String id = id(time);
      write(
          claude.projects.resolve("-project-" + made++ % PROJECTS).resolve(id + ".jsonl"),
          text.replace(original.id(), id),
          time);
    }
    return text.length();
  }

  static void hermes(RealHermes hermes, int count) throws Exception {
    hermes.write(hermes.root, "add('original')");
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Instant time : times(count - 1)) {
      // Titles are unique.
      rows.add(Map.of("id", id(time), "title", "of " + time, "started_at", time.getEpochSecond()));
    }
    copyRow(
        hermes.root.resolve("state.db"),
        "sessions",
        SessionRef.of(HarnessId.HERMES, "original"),
        rows);
  }

  static void goose(RealGoose goose, int count) throws Exception {
    SessionRef original = goose.create("hello");
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Instant time : times(count - 1)) {
      String stored = time.toString().replace('T', ' ').replace("Z", "");
      rows.add(Map.of("id", "20200101_" + rows.size(), "created_at", stored, "updated_at", stored));
    }
    copyRow(goose.database, "sessions", original, rows);
  }

  /** The copies have only their summaries. */
  static void grok(RealGrok grok, int count) throws IOException {
    SessionRef original = grok.create("hello");
    Path first = grok.folder(original);
    String text = Files.readString(first.resolve("summary.json"));
    for (Instant time : times(count - 1)) {
      String copy = text.replace(original.id(), id(time));
      write(
          first.resolveSibling(id(time)).resolve("summary.json"),
          TIME.matcher(copy).replaceAll(time.toString()),
          time);
    }
  }

  static void nativeStore(Lab lab, int count) throws IOException {
    Path folder = lab.home.resolve(".config/supercode/sessions");
    NativeStore store = NativeStore.at(folder);
    SessionRef original = store.create("hello", lab.project);
    store.save(original, List.of(NativeMessage.user("hello")));
    for (String ending : List.of(".meta.json", ".jsonl")) {
      String text = Files.readString(folder.resolve(original.id() + ending));
      int made = 0;
      for (Instant time : times(count - 1)) {
        String name = "chat_" + made++;
        write(folder.resolve(name + ending), text.replace(original.id(), name), time);
      }
    }
  }

  /** Writes the one index of OpenClaw's older releases. Its entries are made up, and short. */
  static void openClawIndex(Lab lab, int count) throws IOException {
    String entry = "\"agent:main:%s\":{\"sessionId\":\"%<s\",\"updatedAt\":%s,\"label\":\"hello\"}";
    write(
        lab.home.resolve(".openclaw/agents/main/sessions/sessions.json"),
        times(count).stream()
            .map(time -> entry.formatted(id(time), time.toEpochMilli()))
            .collect(Collectors.joining(",\n", "{", "}")),
        Instant.now());
  }

  private static List<Instant> times(int count) {
    Instant now = Instant.ofEpochSecond(Instant.now().getEpochSecond());
    return IntStream.rangeClosed(1, count).mapToObj(n -> now.minus(APART.multipliedBy(n))).toList();
  }

  /** A version 7 UUID, which starts with its time. */
  private static String id(Instant time) {
    return new UUID(time.toEpochMilli() << 16 | 0x7000, Long.MIN_VALUE | time.toEpochMilli())
        .toString();
  }

  private static void write(Path file, String text, Instant time) throws IOException {
    // Asking first is much the quicker where the folder is there.
    Path folder = requireNonNull(file.getParent());
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    Files.setLastModifiedTime(Files.writeString(file, text), FileTime.from(time));
  }

  private static void copyRow(
      Path database, String table, SessionRef original, List<Map<String, Object>> changes)
      throws SQLException {
    List<String> changed = List.copyOf(changes.get(0).keySet());
    String kept =
        Lab.sql(database, "SELECT name FROM pragma_table_info(?)", table).stream()
            .filter(column -> !changed.contains(column))
            .collect(Collectors.joining(", "));
    String sql =
        "INSERT INTO %s (%s, %s) SELECT %s%s FROM %s WHERE id = '%s'"
            .formatted(
                table,
                String.join(", ", changed),
                kept,
                "?, ".repeat(changed.size()),
                kept,
                table,
                original.id());
    try (Connection connection = new SQLiteConfig().createConnection("jdbc:sqlite:" + database);
        PreparedStatement insert = connection.prepareStatement(sql)) {
      connection.setAutoCommit(false);
      for (Map<String, Object> row : changes) {
        for (int i = 0; i < changed.size(); i++) {
          insert.setObject(i + 1, row.get(changed.get(i)));
        }
        insert.executeUpdate();
      }
      connection.commit();
    }
  }
}
