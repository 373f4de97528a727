package dev.sessioncontrol.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PruneTest extends OnMemoryHarnesses {
  private static SessionRow.Builder row(String id, int days) {
    return SessionRow.builder(
        SessionRef.of(HarnessId.CODEX, id), Instant.now().minus(Duration.ofDays(days)));
  }

  @Test
  void itNeedsAnAgeAndAgreement() {
    assertThat(run("prune", "--yes")).isEqualTo(2);
    assertThat(run("prune", "--older-than", "30d")).isEqualTo(2);
    assertThat(run("prune", "--older-than", "30d", "--dry-run")).isZero();
    type("n\n");
    assertThat(run("prune", "--older-than", "30d")).isOne();
    assertThat(codex.row(second).orElseThrow().archived()).isFalse();

    type("y\n");
    assertThat(run("prune", "--older-than", "30d")).isZero();

    assertThat(err).doesNotContain("cannot be undone");
    assertThat(codex.row(second).orElseThrow().archived()).isTrue();
    assertThat(codex.row(first).orElseThrow().archived()).isFalse();
  }

  @Test
  void itSparesWhatIsPinnedBusyOrTiedToSomethingThatStays() throws IOException {
    SessionRef pinned = codex.add(row("pinned", 40).pinned(true).build());
    SessionRef busy = codex.add(row("busy", 40).build());
    codex.setActivity(busy, Activity.BUSY);
    codex.addFork(busy, codex.add(row("source-of-busy", 40).build()));
    codex.add(row("new-child", 1).parent(codex.add(row("parent-of-new", 40).build())).build());
    codex.add(
        row("pinned-child", 40)
            .pinned(true)
            .parent(codex.add(row("parent-of-pinned", 40).build()))
            .build());

    assertThat(run("prune", "--older-than", "30d", "--delete", "--yes", "--json")).isZero();

    assertThat(jsonLines())
        .extracting(
            line -> line.path("session").asText() + ": " + line.path("skipped").asText("deleted"))
        .containsExactlyInAnyOrder(
            "pinned: it is pinned",
            "busy: something is using it",
            "source-of-busy: it is blocked by busy, which stays",
            "parent-of-new: it would take along new-child, which is newer",
            "parent-of-pinned: it would take along pinned-child, which is pinned",
            "second: deleted");
    assertThat(codex.row(pinned)).isPresent();

    run("prune", "--older-than", "30d", "--delete", "--yes", "--include-pinned");
    assertThat(codex.row(pinned)).isEmpty();
  }

  @Test
  void aHarnessWithNoDoorIsSkippedWithTheReason() {
    InMemoryHarness gemini = InMemoryHarness.of(HarnessId.GEMINI);
    harnesses.add(gemini);
    add(gemini, "old", "title", Duration.ofDays(40));

    assertThat(run("prune", "--older-than", "30d", "--yes")).isZero();

    assertThat(out)
        .contains("skipped gemini old: gemini has no door for archive.", "archived codex second");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--delete", "--include-pinned"})
  void itSparesWhatIsUsedWhileItAsks(String flag) {
    typed =
        new ByteArrayInputStream("y\n".getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] buffer, int offset, int length) {
            codex.addMessage(
                second, TranscriptMessage.of(TranscriptMessage.Role.USER, "wait", null));
            return super.read(buffer, offset, length);
          }
        };

    assertThat(run("prune", "--older-than", "30d", "--verbose", flag)).isZero();

    assertThat(out).contains("skipped codex second: it has just been used");
    assertThat(codex.row(second).map(SessionRow::archived)).contains(false);
  }
}
