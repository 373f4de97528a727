package dev.sessioncontrol.host.internal.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.internal.ProgramSearch;
import dev.sessioncontrol.spi.HarnessContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ProgramTest {
  @TempDir Path folder;

  private Path install(String name) throws IOException {
    Path file = Files.createFile(folder.resolve(OS.WINDOWS.isCurrentOs() ? name + ".exe" : name));
    assertThat(file.toFile().setExecutable(true)).isTrue();
    return file;
  }

  @Test
  void onWindowsTheCmdShimIsChosenAndNeverTheShellScript() {
    ProgramSearch search =
        new ProgramSearch(
            true, Map.of("PATH", ".;\"C:\\Program Files\\npm\";bin", "PATHEXT", ".EXE;.CMD"));

    assertThat(search.candidates("claude"))
        .containsExactly(
            "C:\\Program Files\\npm\\claude.exe", "C:\\Program Files\\npm\\claude.cmd");
    assertThat(search.candidates("D:\\tools\\claude.CMD")).containsExactly("D:\\tools\\claude.CMD");
  }

  @Test
  void aCommandsFirstWordIsSoughtOnlyIfItIsABareName() throws IOException {
    Path tool = install("tool");

    assertThat(Program.named(Map.of("PATH", folder.toString()), "tool"))
        .contains(new Program(tool, "tool"));
    assertThat(Program.named(Map.of(), "tool")).isEmpty();
    assertThat(Program.named(Map.of(), "./absent").orElseThrow().path()).isAbsolute();
  }

  @Test
  void theCurrentFolderIsNeverSearched() {
    assertThat(
            new ProgramSearch(false, Map.of("PATH", ":.:node_modules/.bin:/usr/bin"))
                .candidates("codex"))
        .containsExactly("/usr/bin/codex");
  }

  @Test
  void settingsComeBeforeThePathAndABadOneIsNotPassedOver() throws IOException {

    Map<String, Path> installed = new HashMap<>();
    for (String name : List.of("codex", "other", "own", "configured")) {
      installed.put(name, install(name));
    }
    Map<String, String> variables =
        new HashMap<>(Map.of("PATH", folder.toString(), "SESSION_CONTROL_CODEX_BIN", " "));
    HarnessContext.Builder context = HarnessContext.builder(HarnessId.CODEX);
    Supplier<Path> found =
        () -> Program.locate(context.environment(variables).build(), "codex", "OTHER_BIN").path();

    assertThat(found.get()).isEqualTo(installed.get("codex"));
    variables.put("OTHER_BIN", "other");
    assertThat(found.get()).isEqualTo(installed.get("other"));
    variables.put("SESSION_CONTROL_CODEX_BIN", folder.resolve("own").toString());
    assertThat(found.get()).isEqualTo(installed.get("own"));
    context.program(folder.resolve("configured"));
    assertThat(found.get()).isEqualTo(installed.get("configured"));
    context.program(folder.resolve("absent"));
    assertThatThrownBy(found::get).hasMessageContaining("absent, is not an executable file");
  }
}
