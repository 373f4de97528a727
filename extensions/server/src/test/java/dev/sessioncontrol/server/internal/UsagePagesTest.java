package dev.sessioncontrol.server.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.UsageGroup;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.UsageJson;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The pages of a large report are all of one count. */
class UsagePagesTest {
  private static final SessionQuery ALL = SessionQuery.builder().build();

  @AutoClose private final Workers workers = new Workers();
  private UsageReport stored = report(10_001);
  private int counts;
  private final UsagePages pages =
      new UsagePages(
          (SessionControl)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {SessionControl.class},
                  (proxy, method, arguments) -> {
                    counts++;
                    return stored;
                  }),
          workers);

  private static UsageReport report(int groups) {
    return UsageReport.of(
        IntStream.range(0, groups)
            .mapToObj(i -> UsageGroup.builder().key("k" + i).build())
            .toList(),
        UsageGroup.builder().conversations(groups).build(),
        List.of());
  }

  private JsonObject page(String cursor) {
    JsonMap page = pages.page(ALL.toBuilder().cursor(cursor).build(), UsageReport.By.PROJECT);
    return JsonObject.of(JsonValues.parse(JsonValues.frame(page)), "a page");
  }

  @Test
  void aReportIsCountedOnceAndGivenWholeThoughTheStoreChanges() {
    UsageReport first = stored;
    List<UsageGroup> groups = new ArrayList<>();
    String cursor = null;
    do {
      JsonObject page = page(cursor);
      UsageReport part = UsageJson.read(page);
      assertThat(part.groups()).hasSizeBetween(1, 5000);
      assertThat(part.total()).isEqualTo(first.total());
      groups.addAll(part.groups());
      cursor = page.optionalText("next_cursor").orElse(null);
      stored = report(3);
    } while (cursor != null);

    assertThat(groups).isEqualTo(first.groups());
    assertThat(counts).isOne();
  }

  @Test
  void aFullPageIsTheLastIfNothingFollows() {
    stored = report(5000);

    assertThat(page(null).keys()).containsExactly("groups", "total", "problems");
  }

  @Test
  void aCursorOutlivesItsReportUntilTheFiguresChange() {
    String cursor = page(null).text("next_cursor");
    UsageReport second = UsageJson.read(page(cursor));
    stored = report(10_001);

    assertThat(UsageJson.read(page(cursor))).isEqualTo(second);
    stored = report(10_002);
    assertThat(assertThrows(SessionControlException.class, () -> page(cursor)).reason())
        .isEqualTo(Reason.STALE);
  }

  @Test
  void aCursorThatWasNeverGivenIsRefused() {
    String pastTheEnd = page(null).text("next_cursor").replace(".5000.", ".20000.");

    for (String cursor : List.of("rubbish", pastTheEnd)) {
      assertThat(assertThrows(SessionControlException.class, () -> page(cursor)).reason())
          .isEqualTo(Reason.BAD_ARGUMENT);
    }
  }
}
