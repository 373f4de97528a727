package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.internal.ShellWords;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CodexTranscriptIT {
  @TempDir Path folder;

  private static List<String> texts(SessionControl control, String id) {
    List<String> texts = new ArrayList<>();
    String cursor = null;
    do {
      TranscriptPage page = control.transcript(RealCodex.ref(id), cursor, 3);
      page.messages().forEach(message -> texts.add(message.text()));
      cursor = page.nextCursor().orElse(null);
    } while (cursor != null);
    return texts;
  }

  @Test
  void aForkAndARevertShowTheHistoryThatTheyReferTo() throws Exception {
    try (RealCodex codex = new RealCodex(folder, RealCodex.CURRENT);
        SessionControl control = codex.open()) {
      String thread;
      String fork;
      try (CodexClient client = codex.client()) {
        thread = client.start(codex.lab.project, "one 日本");
        String second = client.turn(thread, "two");
        fork = client.call("thread/fork", Map.of("threadId", thread)).at("/thread/id").asText();
        client.turn(fork, "in the fork");
        client.call("thread/revert", Map.of("threadId", thread, "beforeTurnId", second));
        client.turn(thread, "instead");
      }
      control.archive(RealCodex.ref(thread));

      assertThat(texts(control, thread)).containsExactly("ok", "instead", "ok", "one 日本");
      assertThat(texts(control, fork))
          .containsExactly("ok", "in the fork", "ok", "two", "ok", "one 日本");
      assertThat(
              codex.lab.cliJson("show", "codex", thread, "--limit", "2").findValuesAsText("role"))
          .containsExactly("assistant", "user");
    }
  }

  @Test
  void anOlderCodexsRolledBackTurnIsLeftOut() throws Exception {
    try (RealCodex codex = new RealCodex(folder, "0.140.0");
        SessionControl control = codex.open()) {
      String thread;
      try (CodexClient client = codex.client()) {
        thread = client.start(codex.lab.project, "one");
        client.turn(thread, "undone");
        client.call("thread/rollback", Map.of("threadId", thread, "numTurns", 1));
        client.turn(thread, "instead");
      }

      assertThat(texts(control, thread)).containsExactly("ok", "instead", "ok", "one");
    }
  }

  @Test
  void theCliReopensAThreadInItsOwnFolder() throws Exception {
    try (RealCodex codex = new RealCodex(folder, RealCodex.CURRENT)) {
      Path elsewhere = Files.createDirectory(codex.lab.home.resolve("else where"));
      codex.trust(elsewhere);
      String thread;
      try (CodexClient client = codex.client()) {
        thread = client.start(elsewhere, "remember the quince");
      }
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

      try (Screen screen =
          new Screen(
              codex.lab,
              ShellWords.join(
                  List.of(
                      java, "-jar", System.getProperty("cli.jar"), "resume", "codex", thread)))) {
        assertThat(screen.await("remember the quince")).contains("else where");
      }
    }
  }
}
