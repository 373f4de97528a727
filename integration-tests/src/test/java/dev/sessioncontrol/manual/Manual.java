package dev.sessioncontrol.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The project's Markdown pages. */
final class Manual {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private Manual() {}

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
      return Stream.concat(
              Stream.of(ROOT.resolve("README.md"), ROOT.resolve("CHANGELOG.md")),
              docs.filter(file -> file.toString().endsWith(".md")).sorted())
          .toList();
    }
  }

  /** Returns the first group of each match in a text. */
  static List<String> find(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  /** Returns the cells of the table whose header starts with this text, the header first. */
  static List<List<String>> table(String page, String header) throws IOException {
    return Files.readAllLines(ROOT.resolve(page)).stream()
        .dropWhile(line -> !line.startsWith(header))
        .takeWhile(line -> line.startsWith("|"))
        .filter(line -> !line.startsWith("|---"))
        .map(
            line ->
                List.of(
                    line.replace("`", "")
                        .replaceAll("^\\| | \\|$", "")
                        .replaceAll("\\[(.*?)]\\(.*?\\)", "$1")
                        .split(" \\| ", -1)))
        .toList();
  }
}
