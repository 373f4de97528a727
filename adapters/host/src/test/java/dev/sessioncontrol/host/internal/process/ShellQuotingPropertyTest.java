package dev.sessioncontrol.host.internal.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.host.fixtures.Shell;
import dev.sessioncontrol.host.internal.files.FileTrees;
import dev.sessioncontrol.internal.ShellWords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import net.jqwik.api.lifecycle.LifecycleContext;
import net.jqwik.api.lifecycle.SkipExecutionHook;
import org.junit.jupiter.api.condition.OS;

/** Pastes what the library prints into a real {@code sh}. */
@AddLifecycleHook(ShellQuotingPropertyTest.NeedsAShell.class)
class ShellQuotingPropertyTest {
  /** jqwik does not read Jupiter's conditions. */
  static final class NeedsAShell implements SkipExecutionHook {
    @Override
    public SkipResult shouldBeSkipped(LifecycleContext context) {
      return OS.WINDOWS.isCurrentOs()
          ? SkipResult.skip("Windows has no sh")
          : SkipResult.doNotSkip();
    }
  }

  private Path folder;

  @BeforeTry
  void makeFolder() throws IOException {
    folder = Files.createTempDirectory("quoting").toRealPath();
    // Something for a pattern to match, should one get through.
    Files.createFile(folder.resolve("a"));
  }

  @AfterTry
  void removeFolder() throws IOException {
    FileTrees.delete(folder);
  }

  @Provide
  Arbitrary<String> word() {
    Arbitrary<String> syntax =
        Arbitraries.of(
            "'",
            "\"",
            "\\",
            " ",
            "\n",
            "*",
            "?",
            "~",
            "#",
            "$ONLY",
            "$(echo x)",
            "`echo x`",
            "{a,b}",
            "[a]",
            "a=b",
            "!",
            "é",
            "😀",
            "-n");
    Arbitrary<String> ascii = Arbitraries.chars().range('\1', '\177').map(String::valueOf);
    return Arbitraries.oneOf(syntax, ascii).list().ofMaxSize(4).map(all -> String.join("", all));
  }

  @Provide
  Arbitrary<List<String>> words() {
    return word().list().ofMinSize(1).ofMaxSize(60);
  }

  @Property(seed = "4", tries = 60)
  void everyWordArrivesAsItIs(@ForAll("words") List<String> words) throws Exception {
    assertThat(printed("printf '%s\\0' " + ShellWords.join(words))).isEqualTo(words);
  }

  @Property(seed = "5", tries = 40)
  void aResumeLineKeepsItsFolderVariablesAndArguments(
      @ForAll("word") String name, @ForAll("word") String value, @ForAll("word") String argument)
      throws Exception {
    String cwd = Files.createDirectory(folder.resolve("in" + name.replace('/', '_'))).toString();
    ResumeCommand command =
        ResumeCommand.builder("/bin/sh")
            .arguments(List.of("-c", "printf '%s\\0' \"$PWD\" \"$STORE\" \"$1\"", "sh", argument))
            .environment(Map.of("STORE", value))
            .cwd(cwd)
            .build();

    assertThat(printed(command.toShellLine())).containsExactly(cwd, value, argument);
  }

  private List<String> printed(String line) {
    try (ChildProcesses children = new ChildProcesses()) {
      ChildProcesses.Exit exit = children.run(Shell.script(folder, line), Shell.patient());
      assertThat(exit.code()).as(exit.stderr()).isZero();
      List<String> ended = List.of(exit.stdout().split("\0", -1));
      return ended.subList(0, ended.size() - 1);
    }
  }
}
