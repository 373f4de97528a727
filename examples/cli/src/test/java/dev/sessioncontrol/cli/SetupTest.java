package dev.sessioncontrol.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.claudecode.ClaudeCodeAdapter;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** {@code setup}, with the real adapter and a fake npm. */
class SetupTest extends OnMemoryHarnesses {
  @TempDir Path home;
  @AutoClose private FakeProgram npm;
  private Path bin;
  private Path folder;

  @BeforeEach
  void haveNpm() throws IOException {
    bin = Files.createDirectories(home.resolve("bin"));
    folder = home.resolve(".local/share/session-control/claude-code-sdk");
    npm = new FakeProgram(bin.resolve("npm"), "11.0.0", SetupTest::install);
    // The adapter only looks for Node here, and runs nothing.
    assertThat(
            Files.createFile(bin.resolve(OS.WINDOWS.isCurrentOs() ? "node.exe" : "node"))
                .toFile()
                .setExecutable(true))
        .isTrue();
    environment.put("HOME", home.toString());
    environment.put("PATH", bin.toString());
    harnesses.add(new ClaudeCodeAdapter());
  }

  private static void install(FakeRun run) throws IOException {
    Path prefix = Path.of(run.arguments().get(run.arguments().indexOf("--prefix") + 1));
    String wanted = run.lastArgument();
    int at = wanted.lastIndexOf('@');
    Path sdk = Files.createDirectories(prefix.resolve("node_modules/" + wanted.substring(0, at)));
    Files.writeString(sdk.resolve("sdk.mjs"), "");
    Files.writeString(
        sdk.resolve("package.json"), "{\"version\":\"" + wanted.substring(at + 1) + "\"}");
  }

  @Test
  void itInstallsNothingUntilTheUserAgrees() {
    assertThat(run("setup", "claude-code")).isEqualTo(2);
    assertThat(run("setup", "claude-code", "--dry-run", "--yes")).isZero();
    assertThat(out).contains("npm install --prefix " + ShellWords.join(List.of(folder.toString())));
    type("n\n");
    assertThat(run("setup", "claude-code")).isOne();
    assertThat(run("setup", "codex", "--yes")).isEqualTo(2);
    assertThat(run("--host", "far", "setup", "claude-code", "--yes")).isEqualTo(2);

    assertThat(npm.runs()).isEmpty();
    assertThat(folder).doesNotExist();
  }

  @Test
  void itInstallsATestedVersionOnceAndRunsNoScript() throws IOException {
    type("y\n");
    assertThat(run("setup", "claude-code", "--json")).isZero();
    assertThat(jsonLines().get(0).get("changed").asBoolean()).isTrue();
    assertThat(run("setup", "claude-code")).isZero();
    assertThat(out).startsWith("already set up");

    assertThat(npm.runs()).hasSize(1);
    assertThat(npm.runs().get(0).arguments()).contains("--ignore-scripts", folder.toString());
    run("doors", "claude-code", "--json");
    assertThat(out).doesNotContain("untested_version");
  }

  @Test
  void npmsWordIsNoProof() throws IOException {
    npm.onRun(run -> run.print("added 1 package"));

    assertThat(run("setup", "claude-code", "--yes", "--json")).isOne();
    assertThat(jsonLines().get(0).at("/error/reason").asText()).isEqualTo("NOT_VERIFIED");
  }

  @Test
  void aMissingFailingOrHangingNpmIsExplained() throws IOException {
    npm.onRun(run -> run.fail(1, "npm error code ENOTFOUND"));
    assertThat(run("setup", "claude-code", "--yes")).isOne();
    assertThat(err).contains("npm exited with 1: npm error code ENOTFOUND");

    npm.onRun(FakeRun::hang);
    assertThat(run("setup", "claude-code", "--yes", "--timeout", "1s", "--json")).isOne();
    assertThat(jsonLines().get(0).at("/error/reason").asText()).isEqualTo("TIMED_OUT");
    assertThat(npm.processes()).isEmpty();

    environment.remove("PATH");
    assertThat(run("setup", "claude-code", "--yes")).isEqualTo(3);
    assertThat(err).contains("npm is not on the PATH");
  }
}
