package dev.sessioncontrol.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.core.LocalSessionControl;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** What core adds to every adapter's transcript: limits, and cursors that are checked. */
class TranscriptTest {
  private final InMemoryHarness harness = InMemoryHarness.of(HarnessId.CODEX);
  private final SessionRef ref = harness.add("title");

  @AutoClose
  private final SessionControl control =
      LocalSessionControl.builder().environment(Map.of()).adapters(harness).build();

  private void say(String text) {
    harness.addMessage(ref, TranscriptMessage.of(TranscriptMessage.Role.USER, text, null));
  }

  private static Reason reason(Executable call) {
    return assertThrows(SessionControlException.class, call).reason();
  }

  @Test
  void pagesGoBackwardsAndAreNotShiftedByNewMessages() {
    IntStream.rangeClosed(1, 21).forEach(n -> say("m" + n));
    TranscriptPage first = control.transcript(ref);
    say("later");
    TranscriptPage second = control.transcript(ref, first.nextCursor().orElseThrow(), 50);

    assertThat(first.messages())
        .extracting(TranscriptMessage::text)
        .hasSize(20)
        .startsWith("m21")
        .endsWith("m2");
    assertThat(second.messages()).extracting(TranscriptMessage::text).containsExactly("m1");
    assertThat(second.nextCursor()).isEmpty();
  }

  @Test
  void aWrongLimitCursorOrIdIsNamed() {
    say("a");
    say("b");
    String cursor = control.transcript(ref, null, 1).nextCursor().orElseThrow();
    SessionRef absent = SessionRef.of(HarnessId.CODEX, "absent");

    assertThat(reason(() -> control.transcript(ref, null, 0))).isEqualTo(Reason.BAD_ARGUMENT);
    assertThat(reason(() -> control.transcript(ref, null, 51))).isEqualTo(Reason.BAD_ARGUMENT);
    assertThat(reason(() -> control.transcript(ref, "%%", 1))).isEqualTo(Reason.BAD_ARGUMENT);
    assertThat(reason(() -> control.transcript(harness.add("other"), cursor, 1)))
        .isEqualTo(Reason.BAD_ARGUMENT);
    assertThat(reason(() -> control.transcript(absent))).isEqualTo(Reason.NOT_FOUND);
    assertThat(reason(() -> control.resumeCommand(absent))).isEqualTo(Reason.NOT_FOUND);
  }

  @Test
  void theSizeOfAPageIsCountedInBytes() {
    say("日".repeat(4 << 20));
    say("日".repeat(4 << 20));

    assertThatThrownBy(() -> control.transcript(ref)).hasMessageContaining("20 MiB");
    assertThat(control.transcript(ref, null, 1).messages()).hasSize(1);
  }
}
