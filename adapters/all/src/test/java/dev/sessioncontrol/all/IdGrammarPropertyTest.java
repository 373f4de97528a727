package dev.sessioncontrol.all;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/** Gives every adapter that is on the class path the ids of all harnesses, whole and damaged. */
class IdGrammarPropertyTest {
  private static final String PATH = "\\.\\.?|.*[/\\\\].*";
  private static final List<String> REAL_IDS =
      List.of(
          "019b0000-0000-7000-8000-00000000abcd",
          "019B0000-0000-7000-8000-00000000ABCD",
          "ses_3f9aB2",
          "20260315_092437_c9a6ff",
          "20260315_1",
          "agent:main:main",
          "0123456789abcdef",
          "chat_1");

  /** These may store an id that starts with a hyphen, and pass it only after "--" or "=". */
  private static final Set<HarnessId> TAKE_A_HYPHEN =
      Set.of(HarnessId.GEMINI, HarnessId.HERMES, HarnessId.SUPERCODE);

  /** Their ids are any text that a user chose, and never name a file. */
  private static final Set<HarnessId> TAKE_ANY_TEXT = Set.of(HarnessId.GOOSE, HarnessId.OPENCLAW);

  private final Map<HarnessId, Harness> harnesses = new TreeMap<>();

  @BeforeProperty
  void open() {
    for (HarnessAdapter adapter : ServiceLoader.load(HarnessAdapter.class)) {
      harnesses.put(adapter.id(), adapter.open(HarnessContext.builder(adapter.id()).build()));
    }
  }

  @AfterProperty
  void close() {
    harnesses.values().forEach(Harness::close);
  }

  /**
   * Core has trimmed an id, and refused one with a control character, before an adapter sees it.
   */
  @Provide
  Arbitrary<String> ids() {
    Arbitrary<String> trouble =
        Arbitraries.of(
                "",
                "",
                "-",
                "--",
                ".",
                "..",
                "/",
                "../",
                "/../../..",
                "\\",
                "*",
                "?",
                "#",
                "%2e",
                "%",
                ":",
                " x",
                "'",
                "\"",
                "$(x)",
                "é",
                "İ",
                "K",
                "٣",
                "\uD800",
                "a",
                "0",
                "x".repeat(300))
            .list()
            .ofMaxSize(2)
            .map(pieces -> String.join("", pieces));
    Arbitrary<String> base = Arbitraries.oneOf(Arbitraries.of(REAL_IDS), Arbitraries.just(""));
    return Combinators.combine(base, Arbitraries.of(0, 0, 4, 6, 11, 99, 99), trouble)
        .as((id, at, text) -> new StringBuilder(id).insert(Math.min(at, id.length()), text))
        .map(id -> id.toString().strip())
        .filter(id -> !id.isEmpty());
  }

  @Provide
  Arbitrary<String> profiles() {
    return Arbitraries.oneOf(Arbitraries.of("main", "Main", "default"), ids()).injectNull(0.6);
  }

  @Example
  void everyAdapterTakesSomeOfTheseIds() {
    assertThat(harnesses.keySet())
        .isNotEmpty()
        .allMatch(
            harness ->
                REAL_IDS.stream().anyMatch(id -> accepted(SessionRef.of(harness, id)).isPresent()));
  }

  @Property(seed = "19", tries = 1500)
  void anIdIsRefusedOrKeptWhole(@ForAll("ids") String id, @ForAll("profiles") String profile) {
    forEachAccepted(
        id,
        profile,
        exact -> {
          assertThat(exact.id()).as("%s", exact).endsWithIgnoringCase(id);
          assertThat(accepted(exact)).as("checked again").contains(exact);
        });
  }

  @Property(seed = "20", tries = 1500)
  void anAcceptedNameIsNoOptionAndNoWayOutOfAFolder(
      @ForAll("ids") String id, @ForAll("profiles") String profile) {
    forEachAccepted(
        id,
        profile,
        exact -> {
          assertThat(exact.profile().orElse("none")).as("%s", exact).doesNotMatch("-.*|" + PATH);
          if (!TAKE_ANY_TEXT.contains(exact.harness())) {
            assertThat(exact.id())
                .as("%s", exact)
                .doesNotMatch(TAKE_A_HYPHEN.contains(exact.harness()) ? PATH : "-.*|" + PATH);
          }
        });
  }

  private void forEachAccepted(String id, String profile, Consumer<SessionRef> check) {
    harnesses.keySet().forEach(each -> accepted(SessionRef.of(each, id, profile)).ifPresent(check));
  }

  private Optional<SessionRef> accepted(SessionRef ref) {
    try {
      SessionRef exact = harnesses.get(ref.harness()).validate(ref);
      assertThat(exact.harness()).isEqualTo(ref.harness());
      return Optional.of(exact);
    } catch (SessionControlException e) {
      assertThat(e.reason()).isEqualTo(Reason.BAD_ARGUMENT);
      assertThat(e.getMessage()).hasSizeLessThan(500);
      return Optional.empty();
    }
  }
}
