package dev.sessioncontrol.host.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.host.fixtures.Shell;
import dev.sessioncontrol.internal.ShellWords;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class ProcessGroupsTest {
  @AutoClose private final ChildProcesses children = new ChildProcesses();
  @TempDir Path folder;

  @Test
  void everyLauncherMakesTheChildTheLeaderOfAGroup() {
    List<List<String>> launchers =
        ProcessGroups.LAUNCHERS.stream()
            .filter(words -> Files.exists(Path.of(words.get(0))))
            .toList();
    String leadsItsGroup = "set -- $(cat /proc/$$/stat); [ $1 = $5 ] && echo leader";

    assertThat(children.run(Shell.script(folder, leadsItsGroup), Shell.patient()).stdout())
        .isEqualTo("leader\n");
    assertThat(launchers)
        .isNotEmpty()
        .map(
            words ->
                ShellWords.join(words)
                    + " /bin/sh -c "
                    + ShellWords.quote(leadsItsGroup)
                    + "; true")
        .map(line -> children.run(Shell.script(folder, line), Shell.patient()).stdout())
        .containsOnly("leader\n");
  }

  @Test
  void withNoSetsidAShellKeepsTheTerminalsSignalsAway() {
    List<String> arguments = List.of("-c", "kill -HUP $$; kill -INT $$; echo $$ \"$0\"", "a $b");
    Command command =
        new Command(new Program(Path.of("/bin/sh"), "sh"), arguments, Map.of(), folder);

    Process process = command.start(ProcessGroups.IGNORING_THE_TERMINAL, builder -> builder);

    assertThat(process.inputReader(UTF_8).lines()).containsExactly(process.pid() + " a $b");
  }
}
