package dev.sessioncontrol.opencode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.opencode.FakeOpenCode.Answer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerTranscriptTest {
  @AutoClose private final FakeOpenCode server;
  @AutoClose private final SessionControl control;
  private final SessionRef session;

  ServerTranscriptTest(@TempDir Path home) throws IOException {
    server = new FakeOpenCode(home);
    control = server.builder().build();
    session = server.create("title");
  }

  @Test
  void messagesThatArriveDuringAReadingDoNotDisturbIt() {
    List<String> expected = new ArrayList<>();
    // Enough for four pages of entries.
    for (int n = 0; n < 110; n++) {
      expected.add(n + "x".repeat(16_000));
      server.addMessage(session, "user", expected.get(n));
    }

    try (Stream<SessionEntry> entries = control.entries(session)) {
      server.addTurn(session, "later", "too");
      assertThat(entries.map(SessionEntry::text).toList().equals(expected)).isTrue();
    }
  }

  @Test
  void aCursorGoesOnAfterNewMessagesAndIsStaleOnceItsOwnIsGone() {
    server.addTurn(session, "one", "two");
    String cursor = control.transcript(session, null, 1).nextCursor().orElseThrow();
    server.addTurn(session, "three", "four");

    assertThat(control.transcript(session, cursor, 5).messages())
        .extracting(TranscriptMessage::text)
        .containsExactly("one");

    server.messages.get(session.id()).remove(0);
    assertThatThrownBy(() -> control.transcript(session, cursor, 5))
        .isInstanceOfSatisfying(
            SessionControlException.class, e -> assertThat(e.reason()).isEqualTo(Reason.STALE));
  }

  @Test
  void anOlderServerIsNotAskedForRoutesThatItLacks() {
    List<String> requests = new CopyOnWriteArrayList<>();
    server.addTurn(session, "one", "two");
    server.override =
        request -> {
          requests.add(request);
          return request.equals("GET /global/health")
              ? Answer.json(200, "{\"healthy\":true,\"version\":\"1.18.0\"}")
              : null;
        };

    assertThat(control.transcript(session).messages()).hasSize(2);
    assertThat(requests).noneMatch(request -> request.contains("/api/"));
  }
}
