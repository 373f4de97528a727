package dev.sessioncontrol.codex;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.fixtures.Sql;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import java.nio.file.Files;
import java.nio.file.Path;

/** What {@code codex} does: its three commands and its app-server. */
record FakeCodex(FakeRun run, Path home) {
  static void act(FakeRun run) throws Exception {
    run.moveToAChild();
    FakeCodex codex = new FakeCodex(run, Path.of(run.environment().get("CODEX_HOME")));
    if (run.arguments().get(0).equals("app-server")) {
      run.serve(line -> codex.answer(Json.parse(line)));
    } else if (!codex.change(run.arguments().get(1), run.lastArgument(), null)) {
      run.fail(1, "Error: failed to " + run.arguments().get(1) + " session");
    }
  }

  private String answer(JsonNode request) throws Exception {
    if (!request.has("id")) {
      return null;
    }
    String method = request.path("method").asText();
    boolean done =
        method.equals("initialize")
            || change(
                method.substring("thread/".length()),
                request.at("/params/threadId").asText(),
                request.at("/params/name").asText());
    return "{\"id\":"
        + request.path("id")
        + (done ? ",\"result\":{}}" : ",\"error\":{\"code\":-32603,\"message\":\"store fault\"}}");
  }

  private boolean change(String verb, String id, String name) throws Exception {
    return run.change(() -> work(verb, id, name, false), () -> work(verb, id, name, true));
  }

  private void work(String verb, String id, String name, boolean filesOnly) throws Exception {
    for (Path rollout : CodexFixture.rollouts(home, id)) {
      switch (verb) {
        case "delete" -> Files.delete(rollout);
        case "archive" ->
            Files.move(
                rollout,
                Files.createDirectories(home.resolve("archived_sessions"))
                    .resolve(rollout.getFileName()));
        case "unarchive" ->
            Files.move(rollout, home.resolve(CodexFixture.DAY).resolve(rollout.getFileName()));
        default -> {}
      }
    }
    Path index = home.resolve("state_5.sqlite");
    switch (filesOnly ? "" : verb) {
      case "delete" -> Sql.run(index, "DELETE FROM threads WHERE id = ?", id);
      case "archive", "unarchive" ->
          Sql.run(
              index, "UPDATE threads SET archived = ? WHERE id = ?", verb.equals("archive"), id);
      case "name/set" -> Sql.run(index, "UPDATE threads SET name = ? WHERE id = ?", name, id);
      default -> {}
    }
  }
}
