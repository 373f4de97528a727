package dev.sessioncontrol.it;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.it.Script.Reply;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A thread in which a real Codex has done all that it can be made to do, and its relatives. */
final class CodexHistory implements AutoCloseable {
  static final String PREAMBLE = "# Files mentioned by the user:\n\n## a.txt: /a.txt";

  final RealCodex codex;
  final boolean isCurrent;
  final String thread;
  final String child;
  final String fork;
  final String withoutPrompt;

  /** The thread's tokens, as Codex last reported them. */
  final JsonNode tokens;

  CodexHistory(Path folder, String version) throws Exception {
    codex = new RealCodex(folder, version);
    isCurrent = version.equals(RealCodex.CURRENT);
    codex
        .lab
        .runLine(
            "cd '%s' && git init -q -b topic && git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m first"
                .formatted(codex.lab.project))
        .succeeded();
    script(codex.model.script);
    try (CodexClient client = codex.client()) {
      thread = startEmpty(client);
      client.turn(thread, "\n" + PREAMBLE + "\n\n## My request:\nfix it");
      client.turn(thread, "DELEGATE");
      child = client.awaitChildOf(thread);
      client.turn(thread, "PLAN", inMode("plan", "other-model"));
      client.turn(thread, "go on", inMode("default", "mock-model"));
      client.runTurn("thread/compact/start", Map.of("threadId", thread));
      client.review(thread);
      client.interrupt(thread, "SLOW", () -> codex.model.slowStreamsStarted.get() > 0);
      String undone = client.turn(thread, "undone");
      fork = client.call("thread/fork", Map.of("threadId", thread)).at("/thread/id").asText();
      client.turn(fork, "in the fork");
      if (isCurrent) {
        client.call("thread/revert", Map.of("threadId", thread, "beforeTurnId", undone));
      } else {
        client.call("thread/rollback", Map.of("threadId", thread, "numTurns", 1));
      }
      client.turn(thread, "INSTEAD");
      tokens = client.totalTokens(thread);
      client.call("thread/name/set", Map.of("threadId", thread, "name", "renamed"));
      withoutPrompt = startEmpty(client);
      client.call("thread/name/set", Map.of("threadId", withoutPrompt, "name", "no prompt"));
    }
    if (isCurrent) {
      codex.pin(RealCodex.ref(thread));
    }
  }

  private static void script(Script script) {
    script
        .when(
            "fix it",
            Reply.text("let me look")
                .thinking("where is it?")
                .calling("exec_command", "{\"cmd\":\"echo qui''nce\"}"))
        .when("quince", Reply.text("fixed"))
        .when(
            "DELEGATE",
            Reply.text("")
                .calling("spawn_agent", "{\"message\":\"child task\",\"fork_context\":true}"))
        .when("PLAN", Reply.text("<proposed_plan>\nstep one\n</proposed_plan>"))
        .when("CHECKPOINT COMPACTION", Reply.text("in short"))
        .when("INSTEAD", Reply.text("done"));
  }

  private String startEmpty(CodexClient client) throws Exception {
    Map<String, String> settings =
        Map.of(
            "cwd", codex.lab.project.toString(),
            "approvalPolicy", "never",
            "sandbox", "danger-full-access");
    return client.call("thread/start", settings).at("/thread/id").asText();
  }

  private static Map<String, Object> inMode(String mode, String model) {
    return Map.of("collaborationMode", Map.of("mode", mode, "settings", Map.of("model", model)));
  }

  /** Returns the items of a thread, as Codex's own reader gives them. */
  List<JsonNode> ownItems(CodexClient client, String id) throws Exception {
    return client
        .call("thread/read", Map.of("threadId", id, "includeTurns", true))
        .at("/thread/turns")
        .valueStream()
        .flatMap(turn -> turn.path("items").valueStream())
        .toList();
  }

  @Override
  public void close() {
    codex.close();
  }
}
