package dev.sessioncontrol.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.nativestore.NativeMessage;
import dev.sessioncontrol.nativestore.NativeStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles every Java block of the manual against the public API, and runs the README's. */
class SnippetsTest {
  private static final String BLOCK = "(?ms)^```java\\n(.*?)^```$";
  private static final Pattern DECLARATION =
      Pattern.compile("(public )?(final )?class .*|\\w+ \\w+\\(.*\\) \\{");
  private static final String IMPORTS =
      Stream.concat(
              Stream.of(
                  "java.io",
                  "java.net",
                  "java.nio.file",
                  "java.time",
                  "java.util",
                  "java.util.concurrent",
                  "java.util.stream",
                  "dev.sessioncontrol"),
              Stream.of(
                      "core",
                      "spi",
                      "testkit",
                      "nativestore",
                      "json",
                      "history",
                      "server",
                      "remote",
                      "supervisor",
                      "opencoderuns")
                  .map(name -> "dev.sessioncontrol." + name))
          .map(name -> "import " + name + ".*;")
          .collect(Collectors.joining());

  @Test
  void everySnippetCompiles(@TempDir Path folder) throws IOException {
    List<String> sources = new ArrayList<>();
    for (Path page : Manual.pages()) {
      for (String snippet : Manual.find(BLOCK, Files.readString(page))) {
        if (snippet.startsWith("import ")) {
          sources.add(saveProgram(snippet, folder).toString());
          continue;
        }
        String name = page.getFileName().toString().replaceAll("\\W", "_") + sources.size();
        boolean isMember = DECLARATION.matcher(snippet.lines().findFirst().orElseThrow()).matches();
        String source =
            "%s abstract class %s extends %s {%s}"
                .formatted(
                    IMPORTS,
                    name,
                    Given.class.getName(),
                    isMember ? snippet : "void run() throws Exception {" + snippet + "}");
        sources.add(Files.writeString(folder.resolve(name + ".java"), source).toString());
      }
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();

    int exitCode =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                errors,
                errors,
                Stream.concat(
                        Stream.of("-proc:none", "-encoding", "UTF-8", "-d", folder.toString()),
                        sources.stream())
                    .toArray(String[]::new));

    assertThat(sources).isNotEmpty();
    assertThat(exitCode).as(errors.toString(UTF_8)).isZero();
  }

  @Test
  void theFirstExampleChangesOnlyWhatItIsToldTo(@TempDir Path home) throws IOException {
    String example = Manual.find(BLOCK, Files.readString(Manual.ROOT.resolve("README.md"))).get(0);
    String program = saveProgram(example, home).toString();
    assertThat(run(home, program)).isEmpty();

    NativeStore store = NativeStore.atDefault(Map.of("HOME", home.toString()));
    SessionRef ref =
        store.save("build", "Fix the build", List.of(NativeMessage.user("Why is CI red?")));

    assertThat(run(home, program)).containsExactly(ref + "  Fix the build");
    assertThat(run(home, program, "supercode", "build"))
        .satisfiesExactly(
            row -> assertThat(row).isEqualTo(ref + "  Fix the build"),
            proof -> assertThat(proof).startsWith("STORE: ").contains("archived"));
  }

  /** Saves a block that has its own imports as it stands, so that it must name them all. */
  private static Path saveProgram(String source, Path folder) throws IOException {
    return Files.writeString(
        folder.resolve(Manual.find("class (\\w+)", source).get(0) + ".java"), source);
  }

  /** Runs a source file with no variable but the home, and returns the lines that it printed. */
  private static List<String> run(Path home, String... words) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Dfile.encoding=UTF-8",
            "-Duser.home=" + home,
            "-cp",
            System.getProperty("java.class.path"));
    command.command().addAll(List.of(words));
    command.environment().clear();
    command.environment().put("HOME", home.toString());
    Process process = command.redirectErrorStream(true).start();
    try {
      return new String(process.getInputStream().readAllBytes(), UTF_8).lines().toList();
    } finally {
      process.destroyForcibly();
    }
  }
}
