package dev.sessioncontrol.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentsFileTest extends OnMemoryHarnesses {
  private Path home;

  @AutoClose
  @SuppressWarnings("UnusedVariable") // JUnit closes it.
  private FakeProgram agent;

  @BeforeEach
  void installAgent(@TempDir Path folder) throws IOException {
    home = folder;
    environment.put("HOME", home.toString());
    environment.put("APPDATA", home.resolve(".config").toString());
    agent = new FakeProgram(home.resolve("agent"), "1", AgentsFileTest::listOne);
  }

  /** Lists one conversation, whose title is a variable and the first argument. */
  private static void listOne(FakeRun run) throws Exception {
    String title = run.environment().get("TITLE") + " " + run.lastArgument();
    run.serve(
        request ->
            (request.contains("initialize")
                    ? "{'id':1,'result':{'protocolVersion':1,'agentCapabilities':{'sessionCapabilities':{'list':{}}}}}"
                    : "{'id':2,'result':{'sessions':[{'sessionId':'s1','title':'" + title + "'}]}}")
                .replace('\'', '"'));
  }

  private Path write(String name, String text) throws IOException {
    Path file = home.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private Path configure(String json) throws IOException {
    return write(".config/session-control/agents.json", json.replace('\'', '"'));
  }

  @Test
  void aNamedAgentIsListedBesideTheOthersAndIsReadOnlyOnRequest() throws IOException {
    String file =
        "\uFEFF{'format_version': 1,\r\n"
            + " 'agents': [{'id': 'mine', 'command': ['~/agent', 'acp'], 'env': {'TITLE':"
            + " 'over'}%s}]}";
    configure(file.formatted(""));
    assertThat(run("list")).isZero();
    assertThat(out).contains("mine", "over acp", "codex");
    assertThat(run("show", "mine", "s1")).isEqualTo(3);
    assertThat(err).contains("Turn reading on");

    configure(file.formatted(", 'read': true"));
    assertThat(run("show", "mine", "s1")).isEqualTo(3);
    assertThat(err).contains("does not announce session/load");
  }

  @Test
  void anEditorsAgentsAreUsedOnlyWhenAskedFor() throws IOException {
    write(
        ".config/zed/settings.json",
        "{\"agent_servers\": {\"A\": {\"command\": \"~/agent\"}, \"B\": {}}}");
    configure("{'format_version': 1}");
    assertThat(run("list", "--harness", "zed-a")).isEqualTo(3);
    assertThat(err).contains("no harness 'zed-a'");

    configure("{'format_version': 1, 'editors': [{'name': 'zed'}, {'name': 'jetbrains'}]}");
    assertThat(run("list", "--harness", "zed-a")).isZero();
    assertThat(out).contains("s1");
    assertThat(err).contains("`doctor` says why");
    assertThat(run("doctor")).isZero();
    assertThat(err).contains("'B'", "no command");
  }

  @Test
  void aRelativeFolderLeadsToNoFile() throws IOException {
    configure("not JSON");
    Path here = Path.of("").toAbsolutePath();
    assumeThat(home.getRoot())
        .as("no relative path leads to another drive")
        .isEqualTo(here.getRoot());
    Path relative = here.relativize(home);
    environment.put("HOME", relative.toString());
    environment.put("XDG_CONFIG_HOME", relative.resolve(".config").toString());

    assertThat(run("list")).isZero();
  }

  @Test
  void aBadOrLaterFileIsRefusedByNameAndWithoutItsSecrets() throws IOException {
    String agents = "{'format_version': 1, 'agents': [{'id': 'a', 'command': ['a']}, %s]}";
    Map<String, String> errors =
        Map.of(
            "{'format_version': 2, 'new': 1}",
            "format_version 2, and this release reads 1. Upgrade",
            "{'agents': []}",
            "format_version is missing",
            "{'format_version': 1, 'env': sk_secret}",
            "not JSON",
            "{'format_version': 1, 'editors': [{'name': 'vim'}]}",
            "editor 1: name must be zed or",
            agents.formatted("{'id': 'a', 'command': ['b']}"),
            "agent 2: the id a is taken",
            agents.formatted("{'id': 'goose', 'command': ['b']}"),
            "built-in",
            agents.formatted("{'id': 'b', 'command': ['./b']}"),
            "relative path",
            agents.formatted("{'id': 'b'}"),
            "command of b is empty",
            agents.formatted("{'id': 'b', 'command': ['b'], 'reed': true}"),
            "'reed' is not known",
            agents.formatted("{'id': 'b', 'command': ['b'], 'env': {'K': ['sk_secret']}}"),
            "K must be a string");
    for (Map.Entry<String, String> error : errors.entrySet()) {
      Path file = configure(error.getKey());
      assertThat(run("list")).isEqualTo(2);
      assertThat(err).contains(file.toString(), error.getValue()).doesNotContain("sk_secret");
    }
  }
}
