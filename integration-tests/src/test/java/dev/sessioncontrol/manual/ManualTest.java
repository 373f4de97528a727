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
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the manual's tables and links against the code and the files. */
class ManualTest {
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
      assertThat(table.subList(1, table.size())).isEqualTo(actual);
    }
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
      Pattern.compile("]\\((?!https?:)([^)#]+)[^)]*\\)")
          .matcher(Files.readString(page))
          .results()
          .forEach(link -> linked.add(page.resolveSibling(link.group(1)).normalize()));
    }

    assertThat(linked).allSatisfy(file -> assertThat(file).exists()).containsAll(Manual.pages());
  }

  private static String cell(List<SessionDoor> doors) {
    return doors.isEmpty()
        ? "-"
        : doors.stream().map(SessionDoor::toString).collect(Collectors.joining(", "));
  }
}
