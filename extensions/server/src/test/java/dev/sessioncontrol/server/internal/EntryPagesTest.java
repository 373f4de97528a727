package dev.sessioncontrol.server.internal;

import static dev.sessioncontrol.SessionEntry.Kind.USER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.json.internal.EntryJson;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class EntryPagesTest {
  private final InMemoryHarness harness = InMemoryHarness.of(HarnessId.CODEX);
  private final SessionRef ref = harness.add("title");
  private final EntryPages.Source source = new EntryPages.InStore(ref);
  private final AtomicInteger opened = new AtomicInteger();
  private final AtomicInteger closed = new AtomicInteger();

  @AutoClose private final Workers workers = new Workers();

  @AutoClose
  private final SessionControl local =
      LocalSessionControl.builder().environment(Map.of()).adapters(harness).build();

  private final EntryPages pages =
      new EntryPages(
          (SessionControl)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {SessionControl.class},
                  (proxy, method, arguments) -> {
                    opened.incrementAndGet();
                    return local.entries(ref).onClose(closed::incrementAndGet);
                  }),
          workers);

  private void say(String... texts) {
    Stream.of(texts)
        .forEach(text -> harness.addEntry(ref, SessionEntry.builder(USER, text).build()));
  }

  private static List<SessionEntry> entries(JsonMap page) {
    return JsonObject.of(page, "a page").objects("entries", EntryJson::read);
  }

  private static String cursor(JsonMap page) {
    return (String) page.get("next_cursor");
  }

  @Test
  void oneReadingServesEveryPage() {
    say("a", "b", "c");
    JsonMap last =
        pages.page(source, cursor(pages.page(source, cursor(pages.page(source, null, 1)), 1)), 1);

    assertThat(entries(last)).map(SessionEntry::text).containsExactly("c");
    assertThat(cursor(last)).isNull();
    assertThat(List.of(opened.get(), closed.get())).containsExactly(1, 1);
  }

  @Test
  void aCursorOutlivesItsReadingButNotARewrite() {
    say("a", "b", "c");
    String cursor = cursor(pages.page(source, null, 2));
    pages.closeAll();
    assertThat(entries(pages.page(source, cursor, 2))).map(SessionEntry::text).containsExactly("c");

    SessionRow row = harness.row(ref).orElseThrow();
    local.delete(ref);
    harness.add(row);
    say("a", "other", "c");
    assertThat(
            assertThrows(SessionControlException.class, () -> pages.page(source, cursor, 2))
                .reason())
        .isEqualTo(Reason.STALE);
    assertThat(closed).hasValue(opened.get());
  }

  @Test
  void abandonedReadingsDoNotPileUp() {
    IntStream.range(0, 40).forEach(n -> say("m" + n));
    IntStream.range(1, 40).forEach(limit -> pages.page(source, null, limit));
    assertThat(opened.get() - closed.get()).isEqualTo(16);
  }

  @Test
  void anEntryTooLongForAnAnswerIsCutAndSaysSo() {
    say("a", "x".repeat(TranscriptPage.MAX_BYTES + 1));
    JsonMap first = pages.page(source, null, 10);
    SessionEntry cut = entries(pages.page(source, cursor(first), 10)).get(0);

    assertThat(entries(first)).hasSize(1);
    assertThat(cut.text()).endsWith(" more characters]");
    assertThat(cut.notice()).map(Notice::code).contains(Notice.CUT);
  }

  @Test
  void aWrongCursorOrLimitIsNamed() {
    assertThatThrownBy(() -> pages.page(source, "nonsense", 1)).hasMessageContaining("cursor");
    assertThatThrownBy(() -> pages.page(source, null, 0)).hasMessageContaining("limit");
  }
}
