package dev.sessioncontrol.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.sessioncontrol.support.fixtures.Jvm;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Standard output that takes nothing: a full disk, and a reader that has left. */
class LostOutputTest extends OnMemoryHarnesses {
  private static final String WHY = "Cannot write to standard output: No space left on device.";

  @TempDir Path home;

  private static final class Refusing extends OutputStream {
    private final String words;

    Refusing(String words) {
      this.words = words;
    }

    @Override
    public void write(int next) throws IOException {
      throw new IOException(words);
    }

    @Override
    public void write(byte[] bytes, int from, int count) throws IOException {
      write(0);
    }
  }

  private static OutputStream fullDisk() {
    return new Refusing("No space left on device");
  }

  /**
   * Java's own pipe is a socket on Windows, so there this only has the words, from a German one.
   */
  private static OutputStream closedPipe() throws IOException {
    if (OS.WINDOWS.isCurrentOs()) {
      return new Refusing("Die Pipe wird gerade geschlossen");
    }
    Pipe pipe = Pipe.open();
    pipe.source().close();
    return Channels.newOutputStream(pipe.sink());
  }

  private int run(OutputStream stdout, String line) {
    environment.put("HOME", home.toString());
    type("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"harness.v1.capabilities\"}\n");
    return runInto(stdout, line.replace("HOME", home.toString()).split(" ", -1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "show codex first --json",
        "list",
        "list --json",
        "doors",
        "--help",
        "terminals list --json",
        "terminals listen",
        "serve --stdio",
        "serve --socket HOME/s"
      })
  void aFullDiskIsExit1AndSaidOnce(String line) {
    assumeThat(OS.WINDOWS.isCurrentOs() && line.contains("--socket")).isFalse();

    assertThat(run(fullDisk(), line)).isEqualTo(1);
    assertThat(err).containsOnlyOnce("No space left").contains(WHY).doesNotContain("日本語");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --json"})
  void aBatchIsFinishedAndItsResultsGoToStandardError(String format) {
    assertThat(run(fullDisk(), "delete codex first absent second --yes" + format)).isEqualTo(1);

    assertThat(codex.row(first)).isEmpty();
    assertThat(codex.row(second)).isEmpty();
    assertThat(err).containsSubsequence(WHY, "first", "absent", "second");
  }

  @ParameterizedTest
  @ValueSource(strings = {"list --json", "archive codex first second", "serve --stdio"})
  void aClosedPipeEndsItQuietly(String line) throws IOException {
    try (OutputStream closed = closedPipe()) {
      assertThat(run(closed, line)).isZero();
    }

    assertThat(err).doesNotContain("error", "pipe", "first");
    assertThat(codex.row(second).orElseThrow().archived()).isEqualTo(line.startsWith("archive"));
  }

  @Test
  void theRealProgramSeesItsOutputFail() throws Exception {
    ProcessBuilder help = Jvm.own().command(home, Main.class);
    help.command().set(help.command().size() - 1, "--help");
    Process piped = help.start();
    piped.getInputStream().close();

    assertThat(piped.getErrorStream()).asString(UTF_8).isEmpty();
    assertThat(piped.waitFor()).isZero();
    if (!OS.WINDOWS.isCurrentOs()) {
      assertThat(Jvm.output(Jvm.through("\"$@\" 1</dev/null; echo \"exit $?\"", help)))
          .isEqualTo("error: Cannot write to standard output: Bad file descriptor.\nexit 1\n");
    }
  }
}
