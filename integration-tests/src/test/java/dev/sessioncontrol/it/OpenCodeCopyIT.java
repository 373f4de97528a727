package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Restores, forks and hand-overs on the real OpenCode 1. */
class OpenCodeCopyIT extends OpenCodeCopies {
  private OpenCodeHistory history;
  private SessionRef twoEngines;

  @BeforeAll
  void makeHistory(@TempDir Path folder) throws Exception {
    openCode = new RealOpenCode(folder);
    twoEngines = openCode.createForApi();
    history = new OpenCodeHistory(openCode);
    main = history.main;
    open();
  }

  @Override
  List<JsonNode> ownView(SessionRef session) throws Exception {
    String route = "/session/" + session.id();
    return List.of(history.get(route), history.get(route + "/message"));
  }

  @Test
  void aRepeatFinishesAnImportThatWasCutShort() throws Exception {
    SessionRef session = openCode.create("cut short");
    JsonNode before = ownView(session).get(1);
    SessionBackup backup = trash(stored, session);
    stored.restore(backup);

    // The import adds the session, and then each message followed by its parts.
    String lastPart = "id = (SELECT max(id) FROM part WHERE session_id = ?)";
    for (List<String> undoing :
        List.of(
            List.of("DELETE FROM part WHERE " + lastPart),
            List.of(
                "DELETE FROM part WHERE session_id = ?",
                "DELETE FROM message WHERE session_id = ?"))) {
      for (String statement : undoing) {
        Lab.sql(openCode.database(), statement, session.id());
      }
      assertThat(stored.restore(backup).changed()).isTrue();
      assertThat(ownView(session).get(1)).isEqualTo(before);
    }

    // The same rows are missing when the user has deleted the last message.
    history.send(
        "DELETE",
        "/session/" + session.id() + "/message/" + before.at("/1/info/id").asText(),
        null);
    Lab.failure(Reason.BLOCKED, Effect.NONE, () -> stored.restore(backup));
  }

  @Test
  void aSessionWhoseFolderIsGoneIsForkedAndIsRestoredOnceThatIsThere() throws Exception {
    Path folder = Files.createDirectory(openCode.lab.home.resolve("gone é"));
    SessionRef session = openCode.server().create(folder, Map.of("title", "homeless"));
    openCode.server().prompt(session, folder, "message", "hello");
    Files.delete(folder);
    assertThat(stored.find(stored.fork(session).ref()).flatMap(SessionRow::cwd))
        .contains(folder.toString());
    SessionBackup backup = trash(stored, session);

    assertThat(Lab.failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> stored.restore(backup)))
        .hasMessageContaining("Create that");
    Files.createDirectory(folder);
    Files.writeString(folder.resolve("opencode.json"), "{ not JSON");
    stored.restore(backup);

    assertThat(stored.find(session).flatMap(SessionRow::cwd)).contains(folder.toString());
  }

  @Test
  void turnsOfTheSecondEngineAreNamedAndNeverPassForCopied() throws Exception {
    openCode.promptThroughApi(twoEngines, "behind the api");
    Lab.await("the turn to end", () -> !openCode.runsThroughApi(twoEngines));
    SessionBackup endsThere = served.backup(twoEngines);
    openCode.addTurn(twoEngines, "classic", "ok");
    Lab.failure(Reason.NO_DOOR, Effect.NONE, () -> stored.fork(twoEngines));
    SessionBackup backup = trash(stored, twoEngines);

    Lab.failure(Reason.NO_DOOR, Effect.NONE, () -> stored.restore(endsThere));
    assertThat(Lab.messages(stored.restore(backup).notices(), Notice.NOT_RESTORED))
        .anyMatch(notice -> notice.contains("behind /api"));
    assertThat(messages(twoEngines)).containsExactly("classic", "ok");
  }
}
