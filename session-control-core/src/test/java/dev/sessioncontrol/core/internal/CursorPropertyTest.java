package dev.sessioncontrol.core.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.SortKey;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Positive;
import net.jqwik.api.constraints.StringLength;

class CursorPropertyTest {
  private static final SessionQuery QUERY = SessionQuery.builder().build();
  private static final SessionRef REF = SessionRef.of(HarnessId.CODEX, "a");

  /** What happens to text that is copied by hand: it is cut short, or a character changes. */
  record Damage(int place, boolean cut, char replacement) {
    String applyTo(String cursor) {
      int at = 1 + place % (cursor.length() - 1);
      return cursor.substring(0, at) + (cut ? "" : replacement + cursor.substring(at + 1));
    }
  }

  @Provide
  Arbitrary<Damage> damages() {
    return Combinators.combine(
            Arbitraries.integers().between(0, 10_000),
            Arbitraries.of(true, false),
            Arbitraries.chars().alpha().numeric())
        .as(Damage::new);
  }

  @Provide
  Arbitrary<String> names() {
    return Arbitraries.strings().all().ofMinLength(1).ofMaxLength(20).map(name -> "n" + name + "n");
  }

  @Provide
  Arbitrary<Map<HarnessId, SortKey>> lastKeys() {
    Arbitrary<Instant> times =
        Combinators.combine(
                Arbitraries.longs()
                    .between(Instant.MIN.getEpochSecond(), Instant.MAX.getEpochSecond()),
                Arbitraries.integers().between(0, 999_999_999))
            .as(Instant::ofEpochSecond);
    Arbitrary<SessionRef> refs =
        Combinators.combine(
                Arbitraries.of(HarnessId.CODEX, HarnessId.HERMES, HarnessId.of("third-party")),
                names(),
                names().injectNull(0.5))
            .as(SessionRef::of);
    return Combinators.combine(times, refs)
        .as(SortKey::of)
        .list()
        .ofMinSize(1)
        .ofMaxSize(3)
        .map(
            keys -> {
              Map<HarnessId, SortKey> byHarness = new TreeMap<>();
              keys.forEach(key -> byHarness.put(key.ref().harness(), key));
              return byHarness;
            });
  }

  @Property(seed = "12", tries = 300)
  void aListCursorKeepsEveryKeyAndFitsOnlyItsFilters(
      @ForAll("lastKeys") Map<HarnessId, SortKey> keys, @ForAll("names") String search) {
    String cursor = new ListCursor(keys, keys.keySet()).encode(QUERY);

    assertThat(cursor).matches("[A-Za-z0-9_][A-Za-z0-9_-]*");
    assertThat(decodeList(cursor)).isEqualTo(keys);
    assertThatThrownBy(
            () -> ListCursor.decode(QUERY.toBuilder().search(search).cursor(cursor).build()))
        .hasMessageContaining("other filters");
  }

  @Property(seed = "13", tries = 500)
  void aDamagedListCursorNeverLeadsElsewhere(
      @ForAll("lastKeys") Map<HarnessId, SortKey> keys, @ForAll("damages") Damage damage) {
    assertSameOrRefused(
        keys, () -> decodeList(damage.applyTo(new ListCursor(keys, keys.keySet()).encode(QUERY))));
  }

  @Property(seed = "14", tries = 300)
  void aTranscriptCursorKeepsItsPositionAndFitsOnlyItsConversation(
      @ForAll @StringLength(max = 40) String position, @ForAll("names") String otherId) {
    String cursor = TranscriptCursor.encode(REF, position);

    assertThat(cursor).matches("[A-Za-z0-9_][A-Za-z0-9_-]*");
    assertThat(TranscriptCursor.decode(REF, cursor)).isEqualTo(position);
    assertThatThrownBy(() -> TranscriptCursor.decode(SessionRef.of(REF.harness(), otherId), cursor))
        .hasMessageContaining("this conversation's");
  }

  @Property(seed = "15", tries = 500)
  void aDamagedTranscriptCursorNeverLeadsElsewhere(
      @ForAll @Positive long offset, @ForAll("damages") Damage damage) {
    String cursor = damage.applyTo(TranscriptCursor.encode(REF, Long.toString(offset)));

    assertSameOrRefused(Long.toString(offset), () -> TranscriptCursor.decode(REF, cursor));
  }

  @Property(seed = "16", tries = 300)
  void otherTextIsABadArgument(@ForAll("names") String text) {
    assertSameOrRefused("refused", () -> decodeList(text));
    assertSameOrRefused("refused", () -> TranscriptCursor.decode(REF, text));
  }

  private static Map<HarnessId, SortKey> decodeList(String cursor) {
    return ListCursor.decode(QUERY.toBuilder().cursor(cursor).build()).lastKeys();
  }

  private static void assertSameOrRefused(Object expected, Supplier<Object> decoding) {
    try {
      assertThat(decoding.get()).isEqualTo(expected);
    } catch (SessionControlException e) {
      assertThat(e.reason()).isEqualTo(Reason.BAD_ARGUMENT);
    }
  }
}
