package dev.sessioncontrol.opencode;

import static dev.sessioncontrol.opencode.StoredMessages.SESSION;
import static dev.sessioncontrol.opencode.StoredMessages.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.PartCollector.Content;
import dev.sessioncontrol.support.fixtures.Calls;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a backup holds of rows that the real programs cannot be made to write. */
class BackupPartsTest {
  @TempDir Path home;

  private static JsonNode part(SessionBackup backup, String name) throws IOException {
    try (ZipFile zip = new ZipFile(backup.path())) {
      ZipEntry entry =
          zip.stream().filter(it -> it.getName().endsWith(name)).findFirst().orElseThrow();
      return Json.parse(new String(zip.getInputStream(entry).readAllBytes(), UTF_8));
    }
  }

  @Test
  void aLongPartIsWholeAndHasItsIds() throws Exception {
    String said = "é日".repeat(1_000_000);
    try (StoredMessages store = new StoredMessages(home, "session");
        SessionControl control = store.control()) {
      store.classic("msg_b", "'role':'user'", text(said), text("more"));
      store.time++;
      store.classic("msg_a", "'role':'assistant'");

      JsonNode messages = part(control.backup(SESSION), "v1/messages.json");

      assertThat(messages.findValuesAsText("id"))
          .containsExactly("msg_b", "prt_000", "prt_001", "msg_a");
      assertThat(messages.findValuesAsText("messageID")).containsExactly("msg_b", "msg_b");
      assertThat(messages.at("/0/parts/0/text").asText().equals(said)).isTrue();
    }
  }

  @Test
  void rowsOfPartsAndAToolsAttachmentAreInTheirMessage() throws Exception {
    String hash = "a".repeat(64);
    try (StoredMessages store = new StoredMessages(home, "session_v2");
        SessionControl control = store.control()) {
      store.sql("CREATE TABLE blob (hash, data)");
      store.sql("INSERT INTO blob VALUES (?, ?)", hash, new byte[] {1, 2, 3});
      store.api(
          "assistant",
          "'content':[]",
          text("see"),
          "{'type':'tool','state':{'content':[{'type':'file','mime':'a/b','uri':'blob:"
              + hash
              + "'}]}}");

      JsonNode content = part(control.backup(SESSION), "v2/messages.json").at("/0/content");

      assertThat(content.at("/0/text").asText()).isEqualTo("see");
      assertThat(content.at("/1/state/content/0/uri").asText()).isEqualTo("data:a/b;base64,AQID");
    }
  }

  @Test
  void tooManyMessagesForAnImportAreNamedBeforeADelete() throws Exception {
    try (StoredMessages store = new StoredMessages(home, "session_v2")) {
      store.sql(
          "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 36000) INSERT"
              + " INTO session_message SELECT 'msg_' || i, 'ses_1', 'idle', i, 1, '{}' FROM n");

      assertThat(losses().obstacles).singleElement().asString().contains("35714 messages");
    }
  }

  @Test
  void aPromptInTheQueueIsNamed() throws Exception {
    try (StoredMessages store = new StoredMessages(home, "session")) {
      store.sql("CREATE TABLE session_input (id, session_id, promoted_seq, time_created)");
      store.sql("INSERT INTO session_input VALUES ('msg_1', 'ses_1', 1, 1)");
      assertThat(losses().parts).noneMatch(loss -> loss.contains("queue"));

      store.sql("INSERT INTO session_input VALUES ('msg_2', 'ses_1', NULL, 2)");
      assertThat(losses().parts).anyMatch(loss -> loss.contains("queue"));
    }
  }

  @Test
  void aTurnBehindApiPreventsARestoreOnlyAsTheLast() throws Exception {
    try (StoredMessages store = new StoredMessages(home, "session")) {
      store.api("user", "'text':'one'");
      assertThat(losses().obstacles).singleElement().asString().contains("behind /api");

      store.time++;
      store.classic("msg_a", "'role':'user'", text("two"));
      assertThat(losses().obstacles).isEmpty();
      assertThat(losses().parts).anyMatch(loss -> loss.contains("behind /api"));
    }
  }

  @Test
  void aSessionWithNoFolderCannotBeRestored() throws Exception {
    try (StoredMessages store = new StoredMessages(home, "session")) {
      store.sql("UPDATE session SET directory = ''");

      assertThat(losses().obstacles).singleElement().asString().contains("names no folder");
    }
  }

  @Test
  void aDamagedRowFailsTheBackup() throws Exception {
    try (StoredMessages store = new StoredMessages(home, "session");
        SessionControl control = store.control()) {
      store.classic("msg_1", "'role':'user'", text("one"), "{damaged");

      Calls.failure(Reason.STORE_UNREADABLE, () -> control.backup(SESSION));
      assertThat(control.backups()).isEmpty();
    }
  }

  private Losses losses() {
    Losses losses = new Losses();
    Deadline deadline = Deadline.after(Duration.ofMinutes(1));
    try (Harness harness =
        new OpenCodeAdapter().open(HarnessContext.builder(HarnessId.OPENCODE).home(home).build())) {
      harness.parts(harness.find(SESSION, deadline).orElseThrow(), losses, deadline);
    }
    return losses;
  }

  private static final class Losses implements PartCollector {
    final List<String> parts = new ArrayList<>();
    final List<String> obstacles = new ArrayList<>();

    @Override
    public void file(String name, Path file) {}

    @Override
    public void content(String name, String stamp, Content content) {}

    @Override
    public void child(SessionRef child) {}

    @Override
    public void notRestored(String message) {
      parts.add(message);
    }

    @Override
    public void notRestorable(String why) {
      obstacles.add(why);
    }
  }
}
