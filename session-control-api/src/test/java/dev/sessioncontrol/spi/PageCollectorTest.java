package dev.sessioncontrol.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class PageCollectorTest {
  private static SessionRow.Builder row(String id, long second) {
    return SessionRow.builder(SessionRef.of(HarnessId.PI, id), Instant.ofEpochSecond(second));
  }

  private static List<String> ids(SessionQuery.Builder query, SessionRow.Builder... rows) {
    PageCollector page = new PageCollector(HarnessId.PI, query.build(), null);
    Stream.of(rows).forEach(row -> page.offer(row.build()));
    return page.toPage().sessions().stream().map(row -> row.ref().id()).toList();
  }

  @Test
  void keepsTheNewestActiveRoots() {
    SessionRow.Builder[] rows = {
      row("old", 1),
      row("b", 2),
      row("a", 2),
      row("archived", 3).archived(true),
      row("child", 4).parent(SessionRef.of(HarnessId.PI, "a"))
    };

    assertThat(ids(SessionQuery.builder().limit(2), rows)).containsExactly("a", "b");
    assertThat(ids(SessionQuery.builder().children(true).limit(1), rows)).containsExactly("child");
    assertThat(ids(SessionQuery.builder().state(SessionQuery.State.ARCHIVED), rows))
        .containsExactly("archived");
    assertThat(ids(SessionQuery.builder().updatedBefore(Instant.ofEpochSecond(2)), rows))
        .containsExactly("old");
    assertThat(ids(SessionQuery.builder().profile("work"), rows)).isEmpty();
  }

  @Test
  void searchIgnoresCaseAndHowAnAccentWasTyped() {
    assertThat(
            ids(
                SessionQuery.builder().search("CAFÉ"),
                row("a", 1).title("Le cafe\u0301"),
                row("b", 1).title("cafe"),
                row("c", 1)))
        .containsExactly("a");
  }

  @Test
  @DisabledOnOs(
      value = OS.WINDOWS,
      disabledReason = "Wine makes no symbolic link, and Windows needs a privilege for one")
  void foldersAreComparedByRealPathAndByWholeNames(@TempDir Path root) throws IOException {
    Path project = Files.createDirectory(root.resolve("project"));
    Path link = Files.createSymbolicLink(root.resolve("link"), project);
    SessionRow.Builder[] rows = {
      row("exact", 1).cwd(project + "/"),
      row("linked", 1).cwd(link.toString()),
      row("removed-below", 1).cwd(link + "/gone"),
      row("sibling", 1).cwd(project + "-2"),
      row("relative", 1).cwd("project"),
      row("unspellable", 1).cwd("\0"),
      row("none", 1)
    };

    assertThat(ids(SessionQuery.builder().cwd(link), rows)).containsExactly("exact", "linked");
    assertThat(ids(SessionQuery.builder().under(project), rows))
        .containsExactly("exact", "linked", "removed-below");
  }

  @Test
  void problemsAreBoundedAndCounted() {
    PageCollector page = new PageCollector(HarnessId.PI, SessionQuery.builder().build(), null);
    IntStream.range(0, 150).forEach(n -> page.problem("file " + n));

    assertThat(page.toPage().problems()).hasSize(101).last().asString().contains("50 more");
  }
}
