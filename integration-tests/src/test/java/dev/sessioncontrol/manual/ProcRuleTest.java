package dev.sessioncontrol.manual;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps out what would work on Linux alone. It reads the sources, as ArchUnit sees no string. */
class ProcRuleTest {
  private static final Pattern PATH_IN_PROC = Pattern.compile("/proc\\b|\"proc[\"/]");

  @Test
  void onlyTheHostModuleKnowsProc() throws IOException {
    List<Path> knowing = new ArrayList<>();
    try (Stream<Path> poms = Files.find(Manual.ROOT, 4, (file, any) -> file.endsWith("pom.xml"))) {
      for (Path main : poms.map(pom -> pom.resolveSibling("src/main")).toList()) {
        knowing.addAll(Files.isDirectory(main) ? namingProc(main) : List.of());
      }
    }

    assertThat(knowing)
        .isNotEmpty()
        .allMatch(file -> file.startsWith(Manual.ROOT.resolve("adapters/host")));
  }

  private static List<Path> namingProc(Path folder) throws IOException {
    List<Path> naming = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (PATH_IN_PROC.matcher(Files.readString(file, ISO_8859_1)).find()) {
          naming.add(file);
        }
      }
    }
    return naming;
  }
}
