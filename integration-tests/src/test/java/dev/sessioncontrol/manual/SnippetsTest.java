package dev.sessioncontrol.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles every Java block of the manual against the public API. */
class SnippetsTest {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```java\\n(.*?)^```$");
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
      for (String snippet :
          BLOCK.matcher(Files.readString(page)).results().map(block -> block.group(1)).toList()) {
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
}
