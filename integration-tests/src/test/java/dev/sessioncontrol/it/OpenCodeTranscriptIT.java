package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenCodeTranscriptIT {
  private static List<TranscriptMessage> messages(SessionControl control, SessionRef session) {
    List<TranscriptMessage> messages = new ArrayList<>();
    String cursor = null;
    do {
      TranscriptPage page = control.transcript(session, cursor, 7);
      messages.addAll(page.messages());
      cursor = page.nextCursor().orElse(null);
    } while (cursor != null);
    return messages;
  }

  @Test
  void theDatabaseAndTheServerGiveOneTranscriptAndBothCommandsReopenIt(@TempDir Path folder)
      throws Exception {
    try (RealOpenCode openCode = new RealOpenCode(folder);
        SessionControl local = openCode.open();
        SessionControl served = openCode.through(openCode.server()).build()) {
      SessionRef session = openCode.create("title");
      List<String> expected = new ArrayList<>(List.of("ok", "hello"));
      // More messages than one of the server's windows holds.
      for (int n = 1; n <= 23; n++) {
        openCode
            .server()
            .send(
                "POST",
                "/session/" + session.id() + "/message",
                openCode.lab.project,
                Map.of(
                    "noReply",
                    true,
                    "parts",
                    List.of(
                        Map.of("type", "text", "text", "quince " + n),
                        Map.of("type", "text", "text", "injected", "synthetic", true))));
        expected.add(0, "quince " + n);
      }

      assertThat(messages(local, session)).extracting(TranscriptMessage::text).isEqualTo(expected);
      assertThat(messages(served, session)).isEqualTo(messages(local, session));

      openCode.lab.environment.put("OPENCODE_SERVER_PASSWORD", OpenCodeClient.PASSWORD);
      for (SessionControl control : List.of(served, local)) {
        try (Screen screen =
            new Screen(openCode.lab, control.resumeCommand(session).toShellLine())) {
          assertThat(screen.await("quince 23")).contains("quince 22");
        }
      }
    }
  }
}
