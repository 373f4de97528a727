package dev.sessioncontrol.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunListing;
import dev.sessioncontrol.opencoderuns.RunServer;
import dev.sessioncontrol.opencoderuns.RunStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunsCommandTest {
  @TempDir Path home;
  private final Map<String, String> environment = new HashMap<>();
  private int port;
  private String out;
  private String err;

  @BeforeEach
  void chooseAFreePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    environment.put("HOME", home.toString());
    environment.put("SESSION_CONTROL_RUNS_PORT", Integer.toString(port));
  }

  private int run(String line) {
    ByteArrayOutputStream stdout = new ByteArrayOutputStream();
    ByteArrayOutputStream stderr = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(InputStream.nullInputStream(), stdout, stderr, UTF_8, false);
    int exitCode =
        new Cli(terminal, environment, LocalSessionControl::builder).run(line.split(" ", -1));
    out = stdout.toString(UTF_8);
    err = stderr.toString(UTF_8);
    assertThat(out + err).doesNotContain("\tat ", "Exception");
    return exitCode;
  }

  @ParameterizedTest
  @CsvSource({
    "start --prupose next, --prupose, --purpose",
    "start --purpos next, --purpos, --purpose",
    "start --purposee next, --purposee, --purpose",
    "start --parpose=next, --parpose, --purpose",
    "start -model x, -model, --model",
    "start --new --dri x, --dri, --dir",
    "stop --sesion x, --sesion, --session",
    "attach --branhc x, --branhc, --branch",
    "list --jsno, --jsno, --json",
    "serve --prot 1, --prot, --port"
  })
  void aFlagOneEditAwayIsSuggested(String line, String typed, String meant) {
    assertThat(run("runs " + line)).isEqualTo(2);
    assertThat(err).contains("Unknown flag " + typed + " (did you mean " + meant + "?)");
    assertThat(home).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({
    "start --prupos next, --prupos",
    "start --purp next, --purp",
    "start --session x, --session",
    "start --password=made-up, --password",
    "serve --purpose next, --purpose",
    "stop --port 1, --port",
    "attach --model x, --model",
    "list --new, --new",
    "start -- --bogus, --bogus"
  })
  void anyOtherFlagIsNamedWithNoSuggestion(String line, String typed) {
    assertThat(run("runs " + line)).isEqualTo(2);
    assertThat(err)
        .contains("Unknown flag " + typed + ". ")
        .doesNotContainIgnoringCase("mean")
        .doesNotContain("made-up");
  }

  @ParameterizedTest
  @CsvSource({
    "serve, hostname port",
    "start, purpose dir model issue argument new hostname port",
    "attach, session branch issue",
    "stop, session branch issue",
    "list, hostname port"
  })
  void eachVerbHasItsFlagsAndTheCommonOnes(String verb, String flags) {
    assertThat(run("runs " + verb + " --help")).isZero();
    assertThat(
            Pattern.compile("--(\\w+)")
                .matcher(out)
                .results()
                .map(flag -> flag.group(1))
                .distinct())
        .containsExactlyInAnyOrder((flags + " json timeout help").split(" ", -1));
  }

  @Test
  void aBareDoubleDashIsIgnoredAndAValueIsNoFlag() {
    assertThat(run("runs stop -- --branch --odd --")).isEqualTo(2);
    assertThat(err).isEqualToIgnoringNewLines("error: No run has the branch '--odd'.");
  }

  @Test
  void anAbsentOrUnknownVerbLeadsToTheUsage() {
    assertThat(run("runs")).isEqualTo(2);
    assertThat(err).contains("Usage:", "serve", "start", "attach", "stop", "list");
    assertThat(run("runs launch --prupose")).isEqualTo(2);
    assertThat(err).contains("launch", "runs --help").doesNotContain("--purpose");
  }

  @ParameterizedTest
  @ValueSource(strings = {"serve", "start"})
  void aBindBeyondLoopbackNeedsAPassword(String verb) {
    assertThat(run("runs " + verb + " --hostname 0.0.0.0 --json")).isEqualTo(2);
    assertThat(out).contains("BAD_ARGUMENT", "OPENCODE_SERVER_PASSWORD");
    assertThat(home).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"abc", "0", "65536"})
  void aBadPortIsNoReasonToUseAnother(String bad) {
    assertThat(run("runs list --port " + bad)).isEqualTo(2);
    assertThat(err).contains("port", bad);
  }

  @Test
  void theTimeoutIsPassedOnFromWhereverItStands() {
    for (String line : List.of("runs list --timeout 0s", "--timeout 0s runs list")) {
      assertThat(run(line)).isEqualTo(2);
      assertThat(err).contains("timeout must be positive");
    }
  }

  @Test
  void withNoRunsAndNoServerTheListingSaysSoAndMakesNothing() {
    assertThat(run("runs list")).isZero();
    assertThat(err.lines())
        .containsExactly(
            "There are no runs.", "No server answers at http://127.0.0.1:" + port + ".");
    assertThat(run("runs list --json")).isZero();
    assertThat(out.strip())
        .isEqualTo(
            "{\"version\":1,\"server\":{\"url\":\"http://127.0.0.1:%d\",\"healthy\":false,\"version\":null},\"sessions\":[],\"problems\":[]}",
            port);
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void aRunIsOneLineWithNothingForWhatItLacks() {
    URI url = URI.create("http://127.0.0.1:" + port);
    Run full =
        Run.builder("ses_1", "OPS110-x", Path.of("/a"), url, Instant.EPOCH)
            .status(RunStatus.WORKING)
            .code("OPS110")
            .issue(1019)
            .logPath(Path.of("/a.log"))
            .build();
    Run bare = Run.builder("ses_2", "plans/y", Path.of("/b\u001b"), url, Instant.EPOCH).build();
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    new RunsOutput(new Terminal(InputStream.nullInputStream(), text, text, UTF_8, false), false)
        .listing(
            RunListing.of(
                RunServer.builder(url).version("1").build(), List.of(full, bare), List.of()));
    assertThat(text.toString(UTF_8).lines())
        .containsExactly(
            "STATUS   CODE    ISSUE  SESSION  BRANCH    FOLDER  LOG",
            "working  OPS110  #1019  ses_1    OPS110-x  /a      /a.log",
            "unknown                 ses_2    plans/y   /b      —");
  }
}
