package dev.sessioncontrol.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunListing;
import dev.sessioncontrol.opencoderuns.RunServer;
import dev.sessioncontrol.opencoderuns.RunStatus;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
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
    "logs, follow session branch issue",
    "rm, session branch issue trash delete yes",
    "shutdown, force hostname port",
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
    Run bare =
        Run.builder(
                "ses_2", "plans/y", Path.of("/b" + OnMemoryHarnesses.CONTROL), url, Instant.EPOCH)
            .build();
    assertThat(table(Display.PIPE, full, bare))
        .map(line -> line.replace(File.separatorChar, '/'))
        .containsExactly(
            "STATUS   CODE    ISSUE  SESSION  BRANCH    FOLDER  LOG",
            "working  OPS110  #1019  ses_1    OPS110-x  /a      /a.log",
            "unknown                 ses_2    plans/y   /b      —");
  }

  @Test
  void onATerminalTheTableFitsAndGivesUpAnIdOnlyIfTheBranchNamesTheRun() {
    Display narrow = new Display(80, 24, false, false, "/home/me");
    Run.Builder second =
        longRun("ses_d359a2934ffet2y6PpaIK0NBfP", "OPS110-a-branch-with-a-long-name");
    Run first =
        longRun("ses_d359a4257ffeee5q6xJI0OJeDx", "OPS110-a-branch-with-a-long-name").build();

    assertThat(table(narrow, first))
        .containsExactly(
            "BRANCH                            STATUS   ISSUE  STARTED  FOLDER",
            "OPS110-a-branch-with-a-long-name  unknown  #1019  3h ago   " + Path.of("~/work/shop"));
    assertThat(table(narrow, first, second.build()))
        .allMatch(line -> line.length() <= 80)
        .anyMatch(line -> line.endsWith(first.session()));
  }

  @Test
  void aRunOfTheFirstReleaseShowsItsLogAndIsRemovedWithIt() throws IOException {
    Path folder =
        Files.createDirectories(
            home.resolve(".local/state/session-control/opencode-runs/branches"));
    String name = "main-0d6e4079e36703ebd37c00722f5891d2";
    Path log = Files.writeString(folder.resolve(name + ".log"), "\u001b[1mone\u001b[0m\ntwo\u0007");
    Files.writeString(
        folder.resolve(name + ".json"),
        """
        {"version":1,"branch":"main","dir":"%s","sessionID":"ses_1","url":"http://127.0.0.1:%d",\
        "logPath":"%s","startedAt":"2026-01-02T03:04:05Z"}\
        """
            .formatted(home, port, log)
            .replace("\\", "\\\\"));

    assertThat(run("runs logs --branch main")).isZero();
    assertThat(out.lines()).containsExactly("one", "two ");
    assertThat(run("runs logs --branch main -f --json")).isZero();
    assertThat(out.lines()).containsExactly("{\"line\":\"one\"}", "{\"line\":\"two\\u0007\"}");
    assertThat(run("runs rm --branch main --trash --delete")).isEqualTo(2);
    assertThat(run("runs rm --branch main --delete --yes")).as("with no OpenCode").isNotZero();
    assertThat(log).exists();

    assertThat(run("runs rm --branch main")).isZero();
    assertThat(out + err).contains("removed the run ses_1 on main", "stay", "trash opencode ses_1");
    assertThat(folder).isDirectoryNotContaining("glob:**.{json,log}");
  }

  @Test
  void aShutdownWithNoServerChangesNothing() {
    assertThat(run("runs shutdown --json")).isZero();
    assertThat(out.strip()).isEqualTo("{\"changed\":false}");
  }

  private Run.Builder longRun(String session, String branch) {
    Instant started = Instant.now().minus(Duration.ofHours(3));
    URI url = URI.create("http://127.0.0.1:" + port);
    return Run.builder(session, branch, Path.of("/home/me/work/shop"), url, started).issue(1019);
  }

  private static List<String> table(Display display, Run... runs) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    RunServer server = RunServer.builder(runs[0].url()).version("1").build();
    new RunsOutput(
            new Terminal(InputStream.nullInputStream(), text, text, UTF_8, false), display, false)
        .listing(RunListing.of(server, List.of(runs), List.of()));
    return text.toString(UTF_8).lines().toList();
  }
}
