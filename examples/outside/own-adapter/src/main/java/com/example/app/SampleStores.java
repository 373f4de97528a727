package com.example.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.notes.NotesAdapter;
import com.github.luben.zstd.Zstd;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.nativestore.NativeMessage;
import dev.sessioncontrol.nativestore.NativeStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** Stands in for the agents: puts one conversation into each one's store under a home. */
final class SampleStores {
  private static final String THREAD = "019b0000-0000-7000-8000-000000000001";
  private static final String ROLLOUT =
      """
      {"type":"session_meta","payload":{"id":"%s"}}
      {"type":"event_msg","payload":{"type":"user_message","message":"Read from zstd"}}
      """
          .formatted(THREAD);

  private SampleStores() {}

  static SessionRef nativeStore(Path home) {
    NativeStore store = NativeStore.at(home.resolve(".config/supercode/sessions"));
    SessionRef ref = store.create("Fix the build", home);
    store.save(ref, List.of(NativeMessage.user("Why is CI red?")));
    return ref;
  }

  static SessionRef notes(Path home) throws IOException {
    SessionRef ref = SessionRef.of(NotesAdapter.ID, "n-00000001");
    Path active = Files.createDirectories(home.resolve(".notes/active"));
    write(active.resolve(ref.id() + ".title"), "Plan the week".getBytes(UTF_8));
    write(active.resolve(ref.id() + ".log"), "user: What first?\nagent: Rest.\n".getBytes(UTF_8));
    return ref;
  }

  /** A row in SQLite and a compressed rollout, which between them need both native libraries. */
  static void codex(Path home) throws IOException, SQLException {
    Path day = Files.createDirectories(home.resolve(".codex/sessions/2026/01/02"));
    Path rollout = day.resolve("rollout-2026-01-02T03-04-05-" + THREAD + ".jsonl.zst");
    write(rollout, Zstd.compress(ROLLOUT.getBytes(UTF_8)));
    String url = "jdbc:sqlite:" + home.resolve(".codex/state_5.sqlite").toUri();
    try (Connection database = DriverManager.getConnection(url);
        PreparedStatement create =
            database.prepareStatement(
                """
                CREATE TABLE threads AS SELECT ? AS id, ? AS rollout_path, ? AS title,
                  0 AS archived, unixepoch() AS created_at, unixepoch() AS updated_at
                """)) {
      create.setString(1, THREAD);
      create.setString(2, rollout.toString());
      create.setString(3, "Read from SQLite");
      create.execute();
    }
  }

  private static void write(Path file, byte[] content) throws IOException {
    Files.write(file, content, StandardOpenOption.CREATE_NEW);
  }
}
