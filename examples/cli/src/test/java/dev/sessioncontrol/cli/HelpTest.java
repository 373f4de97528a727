package dev.sessioncontrol.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.sessioncontrol.core.LocalSessionControl;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class HelpTest extends OnMemoryHarnesses {
  @Test
  void theHelpStartsWithExamplesAndTheEverydayCommands() {
    assertThat(run("--help")).isZero();
    assertThat(out)
        .containsSubsequence("Examples:", "Everyday commands:", "  list", "  serve", "Exit codes:");
    assertThat(out.lines()).allMatch(line -> line.length() <= 80);

    assertThat(run("help", "list")).isZero();
    assertThat(out)
        .containsSubsequence("Examples:", "Usage: session-control list", "--missing-cwd");
    for (Field field : Field.values()) {
      assertThat(out).containsIgnoringCase(" " + field);
    }

    assertThat(run("--version")).isZero();
    assertThat(out).startsWith("session-control ").hasLineCount(1);
  }

  @Test
  void picocliAddsNoColourOfItsOwn() {
    // This stands in for a real terminal, which picocli would find by itself.
    System.setProperty("picocli.ansi", "true");
    try {
      for (Subcommand command : Subcommand.values()) {
        run(command.word(), "--help");
        assertThat(out).doesNotContainPattern("\\[\\d+m");
      }
    } finally {
      System.clearProperty("picocli.ansi");
    }
  }

  @Test
  void runsWithNoVerbShowsItsHelp() {
    assertThat(run("runs")).isEqualTo(2);
    assertThat(err).containsSubsequence("Examples:", "Commands:");
  }

  @Test
  void everyExampleFitsAndIsAccepted() {
    OutputStream nowhere = OutputStream.nullOutputStream();
    Terminal terminal = new Terminal(InputStream.nullInputStream(), nowhere, nowhere, UTF_8, false);
    Cli cli = new Cli(terminal, Map.of(), LocalSessionControl::builder);
    StringBuilder examples = new StringBuilder(Examples.OF_TOOL);
    for (Subcommand command : Subcommand.values()) {
      examples.append(Examples.of(command).strip()).append('\n');
    }
    for (String example : examples.toString().lines().toList()) {
      assertThat("  session-control " + example).hasSizeLessThanOrEqualTo(80);
      List<String> words =
          Pattern.compile("\"[^\"]*\"|\\S+")
              .matcher(example.split("[#|>]", -1)[0])
              .results()
              .map(word -> word.group())
              .toList();
      assertThat(
              new Grammar(cli, new CommonOptions(), new OutputOptions())
                  .parserOf(words)
                  .parseArgs(words.toArray(new String[0]))
                  .hasSubcommand())
          .isTrue();
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no bash")
  void bashCompletesCommandsOptionsAndValues(@TempDir Path folder) throws Exception {
    assumeThat(Path.of("/bin/bash")).isExecutable();
    assertThat(run("completion", "bash")).isZero();
    Path script =
        Files.writeString(
            folder.resolve("script"),
            out
                + """
                tab() { COMP_WORDS=(session-control "$@"); COMP_CWORD=$#; _session_control; echo "${COMPREPLY[*]}"; }
                tab --timeout 5s tr
                tab list --mi
                tab usage --by = m
                tab list --state all --harness cla
                tab archive cod
                tab archive codex cod
                tab terminals lau
                """);
    ProcessBuilder bash =
        new ProcessBuilder("/bin/bash", script.toString()).redirectErrorStream(true);
    bash.environment().clear();

    assertThat(new String(bash.start().getInputStream().readAllBytes(), UTF_8).lines())
        .containsExactly("trash", "--missing-cwd", "model", "claude-code", "codex", "", "launch");
  }
}
