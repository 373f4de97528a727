package dev.sessioncontrol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** A reference's text names that conversation, and no other. */
class RefTextPropertyTest {
  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of(
            "a",
            "codex",
            "agent:main:main",
            " ",
            "\t",
            "\n",
            "\u3000",
            "\u00a0",
            "/",
            "%",
            "%20",
            "%24",
            "%ff",
            "20",
            "$1",
            "\\",
            "é",
            "😀",
            "\ud800")
        .list()
        .ofMaxSize(5)
        .map(pieces -> String.join("", pieces));
  }

  @Provide
  Arbitrary<SessionRef> refs() {
    return Combinators.combine(
            Arbitraries.of(HarnessId.HERMES, HarnessId.CLAUDE_CODE, HarnessId.of("x9")),
            texts().map(String::strip).filter(id -> !id.isEmpty()),
            texts().injectNull(0.3))
        .as(SessionRef::of);
  }

  @Property(seed = "51", tries = 3000)
  void whatIsWrittenIsParsedAsTheSame(@ForAll("refs") SessionRef ref) {
    assertThat(SessionRef.parse(ref.toText())).isEqualTo(ref);
    assertThat(SessionRef.parse(" " + ref.toText() + "\r\n")).isEqualTo(ref);
  }

  @Property(seed = "52", tries = 3000)
  void anyTextIsRefusedOrIsAReferenceThatLasts(@ForAll("texts") String rest) {
    try {
      SessionRef ref = SessionRef.parse("pi" + rest);
      assertThat(ref.id()).isNotBlank();
      assertThat(SessionRef.parse(ref.toText())).isEqualTo(ref);
    } catch (SessionControlException e) {
      assertThat(e.reason()).isIn(Reason.BAD_ARGUMENT, Reason.UNKNOWN_HARNESS);
    }
  }

  @Example
  void theFormIsFixed() {
    Map.of(
            "codex 019b", SessionRef.of(HarnessId.CODEX, "019b"),
            "hermes/work 1_a", SessionRef.of(HarnessId.HERMES, "1_a", "work"),
            "goose a/b %20 c", SessionRef.of(HarnessId.GOOSE, "a/b %20 c"),
            "hermes/my%20100%25 1", SessionRef.of(HarnessId.HERMES, "1", "my 100%"))
        .forEach(
            (text, ref) -> {
              assertThat(ref.toText()).isEqualTo(text);
              assertThat(SessionRef.parse(text)).isEqualTo(ref);
            });
    assertThat(SessionRef.parse("codex\t019b")).hasToString("codex 019b");
  }

  @Example
  void toStringIsAsInTheFirstRelease() {
    assertThat(SessionRef.of(HarnessId.HERMES, "1", "my 100%")).hasToString("hermes/my 100% 1");
  }

  @Example
  void anIdAloneIsNoReference() {
    assertThatThrownBy(() -> SessionRef.parse("019b "))
        .hasMessage("'019b' is not a reference. Write HARNESS ID, or HARNESS/PROFILE ID.");
  }
}
