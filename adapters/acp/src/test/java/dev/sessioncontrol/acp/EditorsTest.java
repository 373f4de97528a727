package dev.sessioncontrol.acp;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.process.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EditorsTest extends OnFakeAgent {
  private final List<String> leftOut = new ArrayList<>();

  private void write(String name, String text) throws IOException {
    Path file = agent.home.resolve(name);
    Files.createDirectories(requireNonNull(file.getParent()));
    Files.writeString(file, text);
  }

  private List<AcpAdapter> inZed(String settings) throws IOException {
    write(
        Platform.isWindows() ? "Roaming/Zed/settings.json" : ".config/zed/settings.json", settings);
    return AcpAdapter.inZed(
        Map.of("HOME", agent.home.toString(), "APPDATA", agent.home.resolve("Roaming").toString()),
        leftOut::add);
  }

  @Test
  void zedsAgentIsRunAsItsSettingsSayAndMayNotRead() throws IOException {
    String settings =
        """
        \uFEFF// Zed settings
        {"agent_servers": { /* mine */
          "My Agent!": {"type": "custom", "command": "~/../agent", "args": ["--url", "http://x//y",],
            "env": {"KEY": "made-up"},},
        },}
        """;
    List<AcpAdapter> found = inZed(settings.replace("\n", "\r\n"));
    assertThat(found).extracting(adapter -> adapter.id().value()).containsExactly("zed-my-agent");
    assertThat(leftOut).isEmpty();

    agent.create("one");
    use(found.get(0));
    SessionRef ref = control.list(ALL).sessions().get(0).ref();
    assertThat(agent.program().runs().get(0).arguments()).containsExactly("--url", "http://x//y");
    assertThat(agent.program().runs().get(0).environment()).containsEntry("KEY", "made-up");
    failure(Reason.NO_DOOR, Effect.NONE, () -> control.transcript(ref));
  }

  @Test
  void eachEntryThatCannotBeUsedIsReportedWithoutItsValues() throws IOException {
    List<AcpAdapter> found =
        inZed(
            """
            {"agent_servers": {
              "codex": {"command": "codex-acp"},
              "Codex": {"command": "other"},
              "installed": {"type": "registry", "env": {"KEY": "sk-secret"}},
              "relative": {"command": "./agent"},
              "words": {"command": "a", "args": "--key sk-secret"},
              "nested": {"command": "a", "env": {"KEY": ["sk-secret"]}},
              "代理": {"command": "a"}}}
            """);

    assertThat(found).extracting(adapter -> adapter.id().value()).containsExactly("zed-codex");
    assertThat(leftOut)
        .extracting(why -> why.split("'", -1)[1])
        .containsExactly("Codex", "installed", "relative", "words", "nested", "代理");
    assertThat(leftOut.toString()).doesNotContain("sk-secret");
  }

  @Test
  void aBrokenFileIsReportedWithoutItsTextAndAnEmptyOneIsNot() throws IOException {
    for (String empty : List.of("", "// nothing", "{}")) {
      assertThat(inZed(empty)).isEmpty();
    }
    assertThat(leftOut).isEmpty();
    for (String broken :
        List.of(
            "{\n\"key\": sk_secret}",
            "{\"agent_servers\": {",
            "[]",
            "{} {}",
            "{\"agent_servers\": 1}")) {
      assertThat(inZed(broken)).isEmpty();
    }
    assertThat(leftOut)
        .hasSize(5)
        .allMatch(why -> why.contains("settings.json") && !why.contains("sk_secret"));
    assertThat(leftOut.get(0)).contains("line 2");
  }

  @Test
  void jetBrainsHasAFileOfItsOwnAndARelativeHomeLeadsToNone() throws IOException {
    Map<String, String> absolute = Map.of("HOME", agent.home.toString());
    assertThat(AcpAdapter.inJetBrains(absolute, leftOut::add)).isEmpty();
    write(".jetbrains/acp.json", "{\"agent_servers\": {\"goose\": {\"command\": \"goose\"}}}");
    assertThat(AcpAdapter.inJetBrains(absolute, leftOut::add))
        .extracting(adapter -> adapter.id().value())
        .containsExactly("jetbrains-goose");
    assertThat(leftOut).isEmpty();

    // On Windows no relative path leads to another drive, but one with no drive is not absolute
    // either.
    String relative =
        Platform.isWindows()
            ? agent.home.toString().substring(2)
            : Path.of("").toAbsolutePath().relativize(agent.home).toString();
    assertThat(AcpAdapter.inJetBrains(Map.of("HOME", relative), leftOut::add)).isEmpty();
    assertThat(leftOut).hasSize(1);
  }

  @Test
  void theVariableThatWouldLeadToZedsSettingsIsNamed() {
    assertThat(AcpAdapter.inZed(Map.of(), leftOut::add)).isEmpty();
    assertThat(leftOut)
        .singleElement()
        .asString()
        .contains(Platform.isWindows() ? "APPDATA is" : "HOME is");
  }
}
