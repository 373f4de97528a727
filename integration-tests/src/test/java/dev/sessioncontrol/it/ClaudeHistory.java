package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.it.Script.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Has the real Claude Code make one conversation with all that makes a transcript hard to read. */
final class ClaudeHistory {
  private static final String PIXEL =
      "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

  private final RealClaude claude;
  private final Path project;
  private final ClaudeClient client;

  private ClaudeHistory(RealClaude claude) throws IOException {
    this.claude = claude;
    this.project = claude.lab.project;
    this.client = new ClaudeClient(claude);
  }

  static SessionRef make(RealClaude claude) throws Exception {
    claude.lab.environment.put("CLAUDE_CODE_AUTO_COMPACT_WINDOW", "100000");
    prepareProject(claude, claude.lab.project);
    ClaudeHistory history = new ClaudeHistory(claude);
    history.converse();
    return history.client.ref;
  }

  private void converse() throws Exception {

    client.turn("PARALLEL 日本");
    client.turn("SPAWN");
    client.turn("/triage the button is dead");
    client.turn("/usage");
    client.turn(
        List.of(
            Map.of("type", "text", "text", "<ide_opened_file>a.txt</ide_opened_file>"),
            Map.of(
                "type",
                "image",
                "source",
                Map.of("type", "base64", "media_type", "image/png", "data", PIXEL)),
            Map.of("type", "text", "text", "HOOK why?")));
    speakInMidTurn();
    client.rewind(client.turn("regretted"));
    client.turn("instead");
    interruptATurn();
    client.turn("/compact");
    claude.model.extraInput.set(190_000);
    client.turn("PARALLEL again");
    client.turn("/rename named");
    claude.model.refusing = true;
    client.turn("refuse this");
    claude.model.refusing = false;
    client.quit();
  }

  private static void prepareProject(RealClaude claude, Path project) throws Exception {
    claude.lab.runLine("cd '" + project + "' && git init -q -b topic").succeeded();
    Path commands = Files.createDirectories(project.resolve(".claude/commands"));
    Files.writeString(commands.resolve("triage.md"), "Triage this: $ARGUMENTS");
    Files.writeString(
        commands.resolveSibling("settings.json"),
        """
        {"hooks": {"UserPromptSubmit": [{"hooks": [
          {"type": "command", "command": "grep -q HOOK && echo from the hook; true"}]}]}}
        """);
    Files.writeString(project.resolve("a.txt"), "alpha");
    Files.writeString(project.resolve("b.txt"), "beta");
    claude
        .model
        .script
        .when(
            "PARALLEL ",
            Reply.text("reading")
                .thinking("three at once")
                .calling("Read", "{\"file_path\":\"" + project.resolve("a.txt") + "\"}")
                .calling("Read", "{\"file_path\":\"" + project.resolve("b.txt") + "\"}")
                .calling("Bash", "{\"command\":\"seq 1 30000\"}"))
        .when(
            "SPAWN",
            Reply.text("")
                .calling(
                    "Agent",
                    "{\"description\":\"child\",\"prompt\":\"child"
                        + " task\",\"run_in_background\":false}"))
        .when("child task", Reply.text("the child's report"))
        .when(
            "WAIT",
            Reply.text("")
                .calling(
                    "Bash", "{\"command\":\"touch waiting; until [ -e go ]; do sleep 0.1; done\"}"))
        .when("<summary>", Reply.text("<summary>summed up</summary>"))
        .when("summed up", Reply.text(MockAnthropic.ANSWER));
  }

  private void speakInMidTurn() throws Exception {
    client.finishTurn(
        () -> {
          client.say("WAIT");
          Lab.await("the tool to run", () -> Files.exists(project.resolve("waiting")));
          client.say("meanwhile");
          awaitStored("meanwhile");
          Files.createFile(project.resolve("go"));
        });
  }

  private void interruptATurn() throws Exception {
    claude.model.script.when("stall", Reply.text("half an answer"));
    claude.model.stallsNext.set(true);
    client.finishTurn(
        () -> {
          client.say("stall");
          awaitStored("half an answer");
          client.interrupt();
        });
  }

  private void awaitStored(String text) throws Exception {
    Path transcript = claude.transcript(client.ref);
    Lab.await(text, () -> new String(Files.readAllBytes(transcript), UTF_8).contains(text));
  }
}
