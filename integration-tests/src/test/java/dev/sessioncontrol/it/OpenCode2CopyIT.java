package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Restores, forks and hand-overs on the real OpenCode 2, which stores attachments apart. */
class OpenCode2CopyIT extends OpenCodeCopies {
  private RealOpenCode2 second;

  @BeforeAll
  void makeHistory(@TempDir Path folder) throws Exception {
    second = new RealOpenCode2(folder);
    Files.writeString(
        Files.createDirectories(second.lab.home.resolve(".config/opencode"))
            .resolve("opencode.json"),
        "{\"experimental\": {\"media_blob\": true}}");
    openCode = second;
    OpenCode2History history = new OpenCode2History(second);
    main = history.main;
    open();
    assertThat(Lab.sql(second.database(), "SELECT hash FROM blob")).isNotEmpty();
    // It would keep the attachment in the store through every delete.
    served.delete(history.fork);
  }

  @Override
  List<JsonNode> ownView(SessionRef session) throws Exception {
    String route = "/api/experimental/session/" + session.id() + "/export";
    JsonNode export = second.server().send("GET", route, second.lab.project, null).path("data");
    ObjectNode info = (ObjectNode) export.path("info");
    JsonNode undone = info.at("/revert/messageID");
    info.remove("revert");
    info.withObject("/time").remove("updated");
    return Stream.concat(
            Stream.of(info),
            export
                .path("messages")
                .valueStream()
                .takeWhile(message -> !message.path("id").equals(undone)))
        .toList();
  }

  @Test
  void anAnswerThatACrashLeftUnfinishedIsRestoredAndNotForked() throws Exception {
    SessionRef session = second.create("crashed");
    second.addTurn(session, "again", "done");
    String crash =
        "UPDATE session_message SET data = json_remove(data, '$.time.completed')"
            + " WHERE session_id = ? AND data ->> '$.content[0].text' = ?";

    Lab.sql(second.database(), crash, session.id(), "ok");
    assertThat(messages(stored.fork(session).ref())).containsExactly("hello", "again", "done");
    Lab.sql(second.database(), crash, session.id(), "done");
    Lab.failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> stored.fork(session));

    stored.restore(trash(stored, session));
    assertThat(messages(session)).containsExactly("hello", "ok", "again", "done");
  }

  @Test
  void aChildComesBackWithoutAParentThatIsGone() throws Exception {
    SessionRef parent = second.create("parent");
    second.prompt(parent, "delegate it");
    SessionRef child = family(parent).get(1);
    SessionBackup backup = stored.backup(child);
    served.delete(parent);

    assertThat(
            Lab.messages(
                stored.plan(SessionVerb.RESTORE, SessionMutation.of(child)).notices(),
                Notice.NOT_RESTORED))
        .anyMatch(notice -> notice.contains("parent"));
    stored.restore(backup);
    assertThat(stored.find(child).orElseThrow().parent()).isEmpty();
  }

  @Test
  void anUpgradedSessionComesBackAndABackupFromBeforeIsRefusedByName(@TempDir Path folder)
      throws Exception {
    SessionRef session;
    SessionBackup old;
    try (RealOpenCode first = new RealOpenCode(folder);
        SessionControl control = first.open()) {
      session = first.create("old");
      control.archive(session);
      control.unarchive(session);
      old = control.backup(session);
    }
    try (RealOpenCode2 upgraded = new RealOpenCode2(folder);
        SessionControl control = upgraded.through(upgraded.server()).build()) {
      boolean archived = control.find(session).orElseThrow().archived();
      SessionBackup backup = trash(control, session);

      assertThat(Lab.failure(Reason.NO_DOOR, Effect.NONE, () -> control.restore(old)))
          .hasMessageContaining("made under OpenCode 1, and OpenCode 2 does not import");
      control.restore(backup);
      assertThat(control.find(session).orElseThrow().archived()).isEqualTo(archived);
    }
  }
}
