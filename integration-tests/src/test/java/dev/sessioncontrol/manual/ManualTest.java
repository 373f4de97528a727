package dev.sessioncontrol.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.LocalSessionControl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the manual's tables and links against the code and the files. */
class ManualTest {
  private static final String MARKS = "¹²³⁴⁵⁶⁷⁸⁹";
  private static final Map<String, String> LARGE_LIBRARIES =
      Map.of(
          "sqlite-jdbc",
          "SQLite",
          "zstd-jni",
          "zstd",
          "okhttp-jvm",
          "OkHttp",
          "jackson-dataformat-yaml",
          "YAML",
          "jackson-dataformat-toml",
          "TOML");

  @Test
  void theDoorTableIsThatOfTheCode() throws IOException {
    List<List<String>> table = Manual.table("README.md", "| Harness | new");
    List<SessionVerb> verbs =
        table.get(0).stream()
            .skip(1)
            .map(verb -> SessionVerb.valueOf(verb.toUpperCase(Locale.ROOT)))
            .toList();
    try (SessionControl control = LocalSessionControl.builder().environment(Map.of()).build()) {
      List<List<String>> actual =
          control.harnesses().stream()
              .map(
                  harness ->
                      Stream.concat(
                              Stream.of(harness.id().value()),
                              verbs.stream().map(verb -> cell(harness.doors(verb))))
                          .toList())
              .toList();

      assertThat(verbs).containsExactlyInAnyOrder(SessionVerb.values());
      assertThat(
              table.stream()
                  .skip(1)
                  .map(
                      row ->
                          row.stream()
                              .map(cell -> cell.replaceAll("[" + MARKS + "]$", ""))
                              .toList()))
          .isEqualTo(actual);
    }
  }

  @Test
  void eachMarkInTheDoorTableHasItsNote() throws IOException {
    String readme = Files.readString(Manual.ROOT.resolve("README.md"));
    List<String> marks =
        Manual.find("([" + MARKS + "]) \\|", readme).stream()
            .distinct()
            .map(mark -> String.valueOf(MARKS.indexOf(mark) + 1))
            .toList();

    assertThat(Manual.find("(?m)^(\\d)\\. ", readme)).isNotEmpty().isEqualTo(marks);
  }

  @Test
  void theSizeTableNamesEachAdapterWithItsLibraries() throws IOException {
    List<List<String>> table = Manual.table("docs/dependencies.md", "| Adapter");
    List<List<String>> rows = table.subList(1, table.size());

    assertThat(rows)
        .extracting(row -> row.get(0))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(Stream.of("all"), dependenciesOf("all").stream())
                .filter(module -> Files.isDirectory(Manual.ROOT.resolve("adapters/" + module)))
                .toList());
    for (List<String> row : rows) {
      assertThat(Manual.find("(\\w+)", row.get(3)))
          .as(row.get(0))
          .hasSameElementsAs(largeLibrariesOf(row.get(0)));
    }
  }

  @Test
  void theBuildSnippetsAndTheChangelogHaveTheVersionOfTheBuild() throws IOException {
    String version =
        Manual.find("<version>(.*?)<", Files.readString(Manual.ROOT.resolve("pom.xml"))).get(0);

    for (String page : List.of("README.md", "docs/dependencies.md")) {
      assertThat(
              Manual.find(
                  "(?:<version>|session-control-\\w+[:-])(\\d+(\\.\\d+)+)",
                  Files.readString(Manual.ROOT.resolve(page))))
          .as(page)
          .containsOnly(version);
    }
    assertThat(Manual.find("(?m)^## (.*)", Files.readString(Manual.ROOT.resolve("CHANGELOG.md"))))
        .startsWith(version);
  }

  @Test
  void everyReasonIsListedWithItsKind() throws IOException {
    assertThat(
            Manual.table("docs/errors.md", "| `reason()`").stream()
                .skip(1)
                .map(row -> row.get(0) + " " + row.get(2)))
        .containsExactlyElementsOf(
            Stream.of(Reason.values())
                .map(reason -> reason + " " + reason.kind().name().toLowerCase(Locale.ROOT))
                .toList());
  }

  @Test
  void everyLinkLeadsToAFileAndEveryPageIsLinked() throws IOException {
    Set<Path> linked = new HashSet<>();
    for (Path page : Manual.pages()) {
      Manual.find("]\\((?!https?:)([^)#]+)[^)]*\\)", Files.readString(page))
          .forEach(link -> linked.add(page.resolveSibling(link).normalize()));
    }

    assertThat(linked).allSatisfy(file -> assertThat(file).exists()).containsAll(Manual.pages());
  }

  @Test
  void everyLinkToASectionFindsItsHeading() throws IOException {
    for (Path page : Manual.pages()) {
      for (String link : Manual.find("]\\((?!https?:)([^)]*#[^)]*)\\)", Files.readString(page))) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);

        assertThat(anchors(target)).as("%s in %s", link, page).contains(parts[1]);
      }
    }
  }

  /** Returns the anchors that GitHub makes of a page's headings. */
  private static Stream<String> anchors(Path page) throws IOException {
    return Manual.find("(?m)^#+ (.*)", Files.readString(page)).stream()
        .map(
            heading ->
                heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'));
  }

  /**
   * Returns what a module in {@code adapters} hands on to its users. Ours go by their folders'
   * names.
   */
  private static List<String> dependenciesOf(String module) throws IOException {
    String pom = Files.readString(Manual.ROOT.resolve("adapters/" + module + "/pom.xml"));
    return Manual.find("(?s)<dependency>(.*?)</dependency>", pom).stream()
        .filter(
            dependency ->
                !dependency.contains("<scope>test") && !dependency.contains("<optional>true"))
        .map(
            dependency -> Manual.find("<artifactId>(?:session-control-)?(.*?)<", dependency).get(0))
        .toList();
  }

  private static Set<String> largeLibrariesOf(String module) throws IOException {
    Set<String> libraries = new HashSet<>();
    for (String dependency : dependenciesOf(module)) {
      if (LARGE_LIBRARIES.containsKey(dependency)) {
        libraries.add(LARGE_LIBRARIES.get(dependency));
      } else if (Files.isDirectory(Manual.ROOT.resolve("adapters/" + dependency))) {
        libraries.addAll(largeLibrariesOf(dependency));
      }
    }
    return libraries;
  }

  private static String cell(List<SessionDoor> doors) {
    return doors.isEmpty()
        ? "-"
        : doors.stream().map(SessionDoor::toString).collect(Collectors.joining(", "));
  }
}
