package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import java.util.List;
import java.util.Map;

/** A rich history, which real OpenCode 2 makes. */
final class OpenCode2History {
  /** Has every kind of turn, and an undo that waits for the next prompt. */
  final SessionRef main;

  final SessionRef fork;
  private final RealOpenCode2 openCode;

  OpenCode2History(RealOpenCode2 openCode) throws Exception {
    this.openCode = openCode;
    OpenCodeHistory.prepare(openCode, "shell", "path", "subagent", "agent");
    main = openCode.createEmpty(Map.of("title", "first title"));
    Object image = Map.of("uri", OpenCodeHistory.IMAGE, "name", "dot.png");
    turn("/prompt", Map.of("text", "look around 日本", "files", List.of(image)));
    openCode.prompt(main, "delegate it");
    turn("/synthetic", Map.of("text", "a plugin's note"));
    turn("/shell", Map.of("command", "echo by hand"));
    openCode.startEndlessTurn(main, openCode.lab.project);
    turn("/interrupt", Map.of());
    openCode.model.refusals.add("made_up_error");
    openCode.prompt(main, "fail");

    openCode.model.chatAnswer = "## Objective\nthe summary";
    turn("/compact", Map.of());
    openCode.model.chatAnswer = "ok";

    promptAndUndo("undone for good");
    openCode.prompt(main, "instead");
    fork =
        SessionRef.of(
            HarnessId.OPENCODE,
            openCode.send("POST", main, "/fork", Map.of()).at("/data/id").asText());
    promptAndUndo("undone for now");
    openCode.send("PATCH", main, "", Map.of("title", "renamed"));
    openCode.send("PATCH", fork, "", Map.of("archived", true));
    openCode.pin(main);
  }

  private JsonNode turn(String route, Object body) throws Exception {
    JsonNode answer = openCode.send("POST", main, route, body);
    openCode.awaitIdle(main);
    return answer;
  }

  private void promptAndUndo(String text) throws Exception {
    turn(
        "/revert/stage", Map.of("messageID", turn("/prompt", Map.of("text", text)).at("/data/id")));
  }
}
