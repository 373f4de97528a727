package dev.sessioncontrol;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SessionListenerTest {
  private final List<SessionPage> pages = new ArrayList<>();
  private final SessionListener listener = SessionListener.of(pages::add);

  private static SessionRow row(String id, long second) {
    return SessionRow.builder(SessionRef.of(HarnessId.PI, id), Instant.ofEpochSecond(second))
        .build();
  }

  @Test
  void oneLambdaGetsAllTheRowsInAListingsOrderAfterEachEvent() {
    listener.onRows(List.of(row("b", 2), row("c", 1)));
    listener.onAdded(row("a", 2));
    listener.onChanged(row("c", 3));
    listener.onRemoved(row("b", 2));
    listener.onDeleted(row("c", 3));

    assertThat(pages)
        .map(SessionPage::sessions)
        .containsExactly(
            List.of(row("b", 2), row("c", 1)),
            List.of(row("a", 2), row("b", 2), row("c", 1)),
            List.of(row("c", 3), row("a", 2), row("b", 2)),
            List.of(row("c", 3), row("a", 2)),
            List.of(row("a", 2)));
  }

  @Test
  void aProblemIsOnEveryPageUntilItEnds() {
    List<SessionProblem> broken =
        List.of(SessionProblem.failed(HarnessId.CODEX, Reason.STORE_UNREADABLE, "Locked."));
    listener.onRows(List.of());
    listener.onProblems(broken);
    listener.onAdded(row("a", 1));
    listener.onProblems(List.of());

    assertThat(pages)
        .map(SessionPage::problems)
        .containsExactly(List.of(), broken, broken, List.of());
  }
}
