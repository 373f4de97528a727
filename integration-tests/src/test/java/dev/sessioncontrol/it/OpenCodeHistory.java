package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TokenCounts;
import dev.sessioncontrol.it.Script.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;

/** A rich history, which real OpenCode 1 makes with its first engine. */
final class OpenCodeHistory {
  /** Longer than the strings that a first reading of a message keeps. */
  static final String LONG_OUTPUT = "x".repeat(30_000);

  static final TokenCounts SCRIPTED_TOKENS =
      TokenCounts.of(
          (long) Script.INPUT - Script.CACHED, (long) Script.OUTPUT, (long) Script.CACHED, 0L);

  static final String IMAGE =
      "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

  /** Has every kind of turn, and an undo that waits for the next prompt. */
  final SessionRef main;

  final SessionRef fork;
  private final RealOpenCode openCode;

  OpenCodeHistory(RealOpenCode openCode) throws Exception {
    this.openCode = openCode;

    Files.writeString(openCode.lab.project.resolve("notes.txt"), "the text of the notes");
    prepare(openCode, "bash", "filePath", "task", "subagent_type");
    main = openCode.server().create(openCode.lab.project, Map.of("title", "first title"));
    String notes = openCode.lab.project.resolve("notes.txt").toUri().toString();
    prompt(
        main,
        Map.of("type", "text", "text", "an editor's note", "synthetic", true),
        text("look around 日本"),
        Map.of("type", "file", "mime", "text/plain", "filename", "notes.txt", "url", notes),
        Map.of("type", "file", "mime", "image/png", "filename", "dot.png", "url", IMAGE));
    prompt(main, text("delegate it"));
    prompt(
        main,
        Map.of("type", "subtask", "prompt", "review it", "description", "r", "agent", "general"));
    post(main, "shell", Map.of("agent", "build", "command", "echo by hand"));
    openCode.startEndlessTurn(main, openCode.lab.project);
    post(main, "abort", Map.of());
    Lab.await("the turn to end", () -> get("/session/status").isEmpty());
    openCode.model.refusals.add("made_up_error");
    prompt(main, text("fail"));

    openCode.model.chatAnswer = "the summary";
    post(main, "summarize", Map.of("providerID", "mock", "modelID", "echo"));
    openCode.model.refusals.add("context_length_exceeded");
    prompt(main, text("too much"));
    openCode.model.chatAnswer = "ok";

    undo(main, prompt(main, text("undone for good")).at("/info/parentID"));
    prompt(main, text("instead"));
    fork = SessionRef.of(openCode.harness, post(main, "fork", Map.of()).path("id").asText());
    undo(main, prompt(main, text("undone for now")).at("/info/parentID"));
    send("PATCH", "/session/" + main.id(), Map.of("title", "renamed"));
    send("PATCH", "/session/" + fork.id(), Map.of("time", Map.of("archived", 1_800_000_000_000L)));
    openCode.pin(main);
  }

  /** Teaches the model its replies, in the names that a version has for tools and arguments. */
  static void prepare(
      RealOpenCode openCode, String shell, String path, String subagent, String agent)
      throws IOException {
    Files.writeString(openCode.lab.project.resolve("long.txt"), LONG_OUTPUT);
    openCode
        .model
        .script
        .when(
            "look around",
            Reply.text("I will look")
                .thinking("where to begin")
                .calling(shell, "{\"command\":\"cat long.txt\",\"description\":\"print\"}")
                .calling("read", "{\"%s\":\"missing.txt\"}".formatted(path)))
        .when(
            "delegate it",
            Reply.text("")
                .calling(
                    subagent,
                    "{\"description\":\"child\",\"prompt\":\"child task\",\"%s\":\"general\"}"
                        .formatted(agent)));
  }

  static Map<String, String> text(String text) {
    return Map.of("type", "text", "text", text);
  }

  /** Returns the last message of the turn. */
  JsonNode prompt(SessionRef session, Object... parts) throws Exception {
    return post(session, "message", Map.of("parts", List.of(parts)));
  }

  JsonNode post(SessionRef session, String route, Object body) throws Exception {
    return send("POST", "/session/" + session.id() + "/" + route, body);
  }

  JsonNode get(String route) throws Exception {
    return send("GET", route, null);
  }

  JsonNode send(String method, String route, Object body) throws Exception {
    return openCode.server().send(method, route, openCode.lab.project, body);
  }

  private void undo(SessionRef session, JsonNode message) throws Exception {
    post(session, "revert", Map.of("messageID", message));
  }
}
