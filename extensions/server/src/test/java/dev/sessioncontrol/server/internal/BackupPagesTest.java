package dev.sessioncontrol.server.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.ValueReader;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupPagesTest {
  private final List<SessionBackup> backups = new ArrayList<>();
  private int listings;
  private final SessionControl control =
      (SessionControl)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {SessionControl.class},
              (proxy, method, arguments) -> {
                @SuppressWarnings("unchecked")
                Consumer<Notice> onUnreadable = (Consumer<Notice>) arguments[0];
                onUnreadable.accept(Notice.of(Notice.UNREADABLE, "One is cut."));
                listings++;
                return backups;
              });

  private static SessionRow.Builder row(HarnessId harness) {
    return SessionRow.builder(SessionRef.of(harness, "a"), Instant.EPOCH);
  }

  private void add(String id, long second, SessionRow.Builder row) {
    backups.add(SessionBackup.of(id, id + ".zip", 1, Instant.ofEpochSecond(second), row.build()));
  }

  private JsonObject page(SessionQuery.Builder query) {
    return JsonObject.of(new BackupPages(control).page(query.build()), "a page");
  }

  private static List<String> ids(JsonObject page) {
    return page.objects("backups", backup -> backup.text("id"));
  }

  @Test
  void pagesHaveEachBackupOnceThoughTimesAreEqualAndTheLastIsDiscarded() {
    IntStream.range(0, 3000).forEach(n -> add("b" + (10_000 + n), n / 7, row(HarnessId.PI)));
    List<String> newestFirst =
        backups.stream().map(SessionBackup::id).sorted(Comparator.reverseOrder()).toList();
    List<String> seen = new ArrayList<>();
    List<Notice> problems = new ArrayList<>();

    String cursor = null;
    do {
      JsonObject page = page(SessionQuery.builder().limit(1000).cursor(cursor));
      seen.addAll(ids(page));
      problems.addAll(page.objects("problems", ValueReader::notice));
      backups.removeIf(backup -> backup.id().equals(seen.get(seen.size() - 1)));
      cursor = page.optionalText("next_cursor").orElse(null);
    } while (cursor != null);

    assertThat(seen).isEqualTo(newestFirst);
    assertThat(problems).map(Notice::message).containsExactly("One is cut.");
  }

  @Test
  void theFiltersOfAListingHoldForTheRow(@TempDir Path folder) {
    add("titled", 1, row(HarnessId.PI).title("École"));
    add("placed", 2, row(HarnessId.CODEX).cwd(folder.resolve("gone").toString()));
    add("archived", 3, row(HarnessId.PI).archived(true));

    assertThat(ids(page(SessionQuery.builder().search("éC")))).containsExactly("titled");
    assertThat(ids(page(SessionQuery.builder().under(folder)))).containsExactly("placed");
    assertThat(ids(page(SessionQuery.builder().harnesses(HarnessId.CODEX))))
        .containsExactly("placed");
    assertThat(ids(page(SessionQuery.builder().state(SessionQuery.State.ARCHIVED))))
        .containsExactly("archived");
    assertThat(ids(page(SessionQuery.builder().updatedBefore(Instant.EPOCH)))).isEmpty();
  }

  @Test
  void oneListingFindsManyAndANewBackupIsFoundToo() {
    BackupPages pages = new BackupPages(control);
    IntStream.range(0, 50).forEach(n -> add("b" + n, n, row(HarnessId.PI)));

    assertThat(backups)
        .allSatisfy(backup -> assertThat(pages.named(backup.id())).isEqualTo(backup));
    assertThat(listings).isEqualTo(1);

    add("later", 50, row(HarnessId.CODEX));
    assertThat(pages.named("later").row().ref().harness()).isEqualTo(HarnessId.CODEX);
  }

  @Test
  void aWrongCursorOrLimitIsNamed() {
    assertThatThrownBy(() -> page(SessionQuery.builder().cursor("nonsense")))
        .hasMessageContaining("cursor");
    assertThatThrownBy(() -> page(SessionQuery.builder().limit(5001)))
        .hasMessageContaining("limit");
  }
}
