package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.testkit.HarnessFixture;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The traps of the real Qwen Code. */
class QwenIT {
  @Test
  void ourServerNeedsItsTokenStartsNoAgentAndEnds(@TempDir Path folder) throws Exception {
    try (RealQwen qwen = new RealQwen(folder)) {
      SessionRef ref = qwen.create("target");
      Files.writeString(
          Files.createDirectory(qwen.lab.project.resolve(".qwen")).resolve("settings.json"),
          """
          {"$version": 4, "advanced": {"runtimeOutputDir": "elsewhere"}}
          """);
      try (SessionControl control = qwen.open()) {
        String request = control.archive(ref).ran();
        assertThat(processesIn(folder))
            .as("the server, and no agent for the project")
            .filteredOn(process -> process.info().command().orElse("").endsWith("node"))
            .hasSize(1);
        assertThat(request).startsWith("POST http://127.0.0.1:");
        String unarchive = request.split(" ", -1)[1].replace("/archive", "/unarchive");
        for (String token : List.of("", "wrong")) {
          assertThat(status(unarchive, token, ref)).isEqualTo(401);
        }
        assertThat(qwen.stored(ref)).isEqualTo(HarnessFixture.Stored.ARCHIVED);
        control.delete(ref);
      }
      Lab.await("every process of the doors to end", () -> processesIn(folder).isEmpty());
      assertThat(qwen.model.requests).isEmpty();
    }
  }

  @Test
  void aDeleteHarmsNoOtherAndCopiesResumeWithTheirHistory(@TempDir Path folder) throws Exception {
    try (RealQwen qwen = new RealQwen(folder);
        SessionControl control = qwen.open()) {
      SessionRef open = qwen.create("open elsewhere");
      SessionRef target = qwen.create("remember the plums");
      qwen.startUsing(open);
      String untouched = qwen.fingerprint(open);

      SessionRef prefix = SessionRef.of(HarnessId.QWEN, open.id().substring(0, 33));
      Lab.failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> control.delete(prefix));
      Lab.failure(Reason.IN_USE, Effect.NONE, () -> control.delete(open));
      SessionRef fork = control.fork(target).ref();
      SessionBackup backup =
          control
              .mutate(SessionVerb.DELETE, SessionMutation.builder(target).keepBackup(true).build())
              .backup()
              .orElseThrow();
      Lab.failure(Reason.NOT_FOUND, Effect.NONE, () -> control.delete(target));
      assertThat(qwen.fingerprint(open)).isEqualTo(untouched);

      control.restore(backup);
      for (SessionRef copy : List.of(target, fork)) {
        qwen.editor().replay(copy.id());
        qwen.editor().prompt(copy.id(), "go on in " + copy.id());
        assertThat(qwen.model.requests.get(qwen.model.requests.size() - 1).toString())
            .contains("remember the plums", "go on in " + copy.id());
      }

      // This is why the library refuses the rename that Qwen Code is then asked for directly.
      SessionRef lengthy = qwen.create("history");
      qwen.endWithLongRecord(lengthy);
      Lab.failure(Reason.BLOCKED, Effect.NONE, () -> control.rename(lengthy, "named"));
      qwen.editor()
          .call(
              "renameSession",
              Map.of(
                  "sessionId", lengthy.id(), "cwd", qwen.lab.project.toString(), "title", "named"));
      assertThat(qwen.editor().replay(lengthy.id()).toString())
          .doesNotContain("user_message_chunk");
    }
  }

  /** Returns the processes that work in a test's own folder, or were told to. Orphans count too. */
  private static List<ProcessHandle> processesIn(Path folder) {
    return RunningProcess.all()
        .filter(
            process ->
                (process.folder().orElse("") + process.info().commandLine().orElse(""))
                    .contains(folder.toString()))
        .map(RunningProcess::handle)
        .toList();
  }

  private static int status(String url, String token, SessionRef ref) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
    try {
      connection.setDoOutput(true);
      connection.setRequestProperty("Content-Type", "application/json");
      if (!token.isEmpty()) {
        connection.setRequestProperty("Authorization", "Bearer " + token);
      }
      connection
          .getOutputStream()
          .write("{\"sessionIds\":[\"%s\"]}".formatted(ref.id()).getBytes(UTF_8));
      return connection.getResponseCode();
    } finally {
      connection.disconnect();
    }
  }
}
