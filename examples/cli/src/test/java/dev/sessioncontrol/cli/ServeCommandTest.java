package dev.sessioncontrol.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.core.LocalSessionControl;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ServeCommandTest extends OnMemoryHarnesses {
  private static final String TOKEN = "made-up-token-0123456789";

  @TempDir Path home;

  @BeforeEach
  void setHome() {
    environment.put("HOME", home.toString());
  }

  @Test
  void theSupervisorsMethodsAreOfferedWhereItHasAFolder() throws IOException {
    String request = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"harness.v1.capabilities\"}\n";
    type(request);
    assertThat(run("serve", "--stdio")).isZero();
    assertThat(jsonLines().get(0).at("/result/methods"))
        .filteredOn(name -> name.asText().startsWith("mpm."))
        .hasSize(17);
    assertThat(home).isEmptyDirectory();

    environment.clear();
    type(request);
    assertThat(run("serve", "--stdio")).isZero();
    assertThat(out).contains("harness.v1.sessions.archive").doesNotContain("mpm.");
    assertThat(err).contains("not offered");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "no server listens on a socket there")
  void stdioCarriesFramesAndNothingElse(@TempDir Path folder) throws IOException {
    charset = StandardCharsets.US_ASCII;
    type(
        """
        {"jsonrpc":"2.0","id":1,"method":"harness.v1.sessions.archive","params":{"harness":"codex","session":"first"}}
        """);

    assertThat(run("--json", "serve", "--stdio", "--socket", folder + "/s")).isZero();

    assertThat(jsonLines()).hasSize(1);
    assertThat(jsonLines().get(0).at("/result/row/title").asText()).isEqualTo("日本語 title");
    assertThat(codex.row(first).orElseThrow().archived()).isTrue();
    assertThat(err).startsWith("Listening on");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void httpIsRefusedWithoutATokenOrBeyondLoopback(@TempDir Path folder) throws IOException {
    assertThat(run("--json", "serve", "--stdio", "--http", "127.0.0.1:0")).isEqualTo(2);
    assertThat(err).contains("SESSION_CONTROL_TOKEN");
    assertThat(out).isEmpty();

    Path file = Files.writeString(folder.resolve("token"), "\uFEFF" + TOKEN + "\r\n");
    assertThat(run("serve", "--stdio", "--http", "127.0.0.1:0", "--token-file", file.toString()))
        .isZero();
    assertThat(err).startsWith("Listening on http://127.0.0.1:");

    environment.put("SESSION_CONTROL_TOKEN", TOKEN);
    assertThat(run("serve", "--http", "0.0.0.0:0")).isEqualTo(2);
    assertThat(err).contains("--beyond-loopback").doesNotContain(TOKEN);
    assertThat(run("serve", "--http", "127.0.0.1:70000")).isEqualTo(2);
    assertThat(run("serve")).isEqualTo(2);
  }

  @Test
  void noHarnessIsGivenTheServersToken() {
    Map<String, String> given = Map.of("SESSION_CONTROL_TOKEN", TOKEN, "A", "b");

    assertThat(new Cli(Terminal.system(given), given, LocalSessionControl::builder).environment())
        .isEqualTo(Map.of("A", "b"));
  }
}
