package dev.sessioncontrol.host.internal.process;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.host.fixtures.Shell;
import dev.sessioncontrol.host.fixtures.Steps;
import dev.sessioncontrol.spi.Receipt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What is different about a child process on Windows, with real ones. */
@EnabledOnOs(OS.WINDOWS)
class WindowsChildrenTest {
  @AutoClose private final ChildProcesses children = new ChildProcesses();
  @TempDir Path folder;

  /** Prints each argument, or the variable that it names after a dollar sign, and a zero. */
  static final class Echo {
    public static void main(String[] words) throws IOException {
      System.in.readAllBytes();
      for (String word : words) {
        System.out.print((word.startsWith("$") ? System.getenv(word.substring(1)) : word) + "\0");
      }
      System.out.flush();
    }

    private Echo() {}
  }

  private Command echo(String... words) {
    return Shell.java(folder, Echo.class, List.of(words));
  }

  private List<String> printed(Command command) {
    ChildProcesses.Exit exit = children.run(command, Shell.patient());
    assertThat(exit.code()).as(exit.stderr()).isZero();
    return List.of(exit.stdout().split("\0"));
  }

  /** Returns the command behind a batch file, which passes its arguments on as npm's does. */
  private Command throughShim(String... words) throws IOException {
    Command echo = echo();
    String line =
        Stream.concat(Stream.of(echo.program().path().toString()), echo.arguments().stream())
            .collect(joining("\" \"", "@\"", "\" %*\r\n"));
    Path shim = Files.createDirectories(folder.resolve("my npm")).resolve("echo.cmd");
    Files.writeString(shim, line);
    return new Command(new Program(shim, "echo"), List.of(words), Map.of(), folder);
  }

  @Test
  void aChildGetsOnlyTheGivenEnvironmentAndAClosedInput() {
    Command command = echo("$ONLY", "$JAVA_HOME", "$PATH").with(Map.of("Path", "C:\\given"));

    assertThat(printed(command))
        .containsExactly("this", "null", "C:\\given;" + command.program().path().getParent());
    assertThat(printed(command.withPathAsGiven())).endsWith("C:\\given");
  }

  @Test
  void wordsReachAProgramUnchanged() {
    String[] words = {
      "", "a b", "say \"hi\"", "\"", "a\\\"b", "C:\\my dir\\", "%PATH%", "a&b|c^!", "end"
    };

    assertThat(printed(echo(words))).containsExactly(words);
  }

  @Test
  void wordsPassABatchFileUnchangedOrNothingRuns() throws IOException {
    String[] words = {"", "a b", "a&b", "a|b", "<a>", "(a)", "a,b;c=d", "C:\\dir\\", "--"};

    assertThat(printed(throughShim(words))).containsExactly(words);
    Command hostile = throughShim("\" & echo > made & \"");
    assertThatThrownBy(() -> children.run(hostile, Shell.patient()))
        .hasMessageContaining("is a batch file");
    assertThat(folder.resolve("made")).doesNotExist();
  }

  @Test
  void stoppingEndsDescendants() throws IOException {
    ChildProcess child =
        children.start(Steps.NONE.spawn().print("ready").hang().in(folder), () -> false);
    assertThat(child.stdout().read()).isEqualTo('r');
    List<ProcessHandle> family = child.family().toList();

    assertThat(child.stop()).isTrue();

    assertThat(family).hasSizeGreaterThan(1);
    family.forEach(process -> assertThat(process.onExit()).succeedsWithin(Duration.ofMinutes(1)));
  }

  @Test
  void aStoredIdentityEndsItsProcess() {
    ProcessIdentity detached = Steps.NONE.hang().in(folder).startDetached(folder.resolve("log"));
    assertThat(new ProcessIdentity(detached.pid(), "another start").isAlive()).isFalse();
    assertThat(detached.isAlive()).isTrue();

    detached.end(Shell.patient());

    assertThat(detached.isAlive()).isFalse();
  }

  @Test
  void aCommandThatCrashedHasNotRefused() {
    Function<ChildProcesses.Exit, Receipt> failed =
        exit -> Receipt.refused(Reason.DOOR_FAILED, "exit " + Integer.toHexString(exit.code()));

    assertThat(Stream.of(1, 0xC0000005))
        .map(
            code ->
                children.change(
                    Steps.NONE.exit(code).in(folder), failed, () -> false, Shell.patient()))
        .map(Receipt::toString)
        .containsExactly("REFUSED DOOR_FAILED: exit 1", "LOST DOOR_FAILED: exit c0000005");
  }
}
