package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GrokIT {
  private RealGrok grok;
  private SessionControl control;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    grok = new RealGrok(folder);
    control = grok.open();
  }

  @AfterEach
  void stop() {
    control.close();
    grok.close();
  }

  @Test
  void aRewoundSessionIsListedResumedAndRead() throws Exception {
    String id = grok.start();
    grok.prompt(id, "first 日本");
    grok.prompt(id, "regretted");
    grok.call(
        "_x.ai/rewind/execute",
        Map.of(
            "sessionId", id, "targetPromptIndex", 1, "force", true, "mode", "conversation_only"));
    SessionRef ref = grok.finish(id, "a title");

    String resume = control.resumeCommand(ref).toShellLine();
    grok.lab.run(Path.of("/bin/sh"), "-c", "cd / && " + resume + " -p second").succeeded();

    assertThat(control.transcript(ref, null, 20).messages())
        .map(TranscriptMessage::text)
        .containsExactly("ok", "second", "ok", "first 日本");
    JsonNode own = grok.call("_x.ai/session/list", Map.of()).at("/result/sessions/0");
    assertThat(control.list(SessionQuery.builder().harnesses(HarnessId.GROK).build()).sessions())
        .containsExactly(
            SessionRow.builder(ref, millis(own.path("lastActiveAt")))
                .title(own.path("title").asText())
                .cwd(own.path("cwd").asText())
                .createdAt(millis(own.path("createdAt")))
                .model("mock")
                .build());
    assertThat(control.harnesses())
        .filteredOn(info -> info.id().equals(HarnessId.GROK))
        .map(HarnessInfo::version)
        .containsExactly(Optional.of(RealGrok.VERSION));
  }

  @Test
  void neitherDoorTakesAForkOrASessionPastItsRetentionAlong() throws Exception {
    SessionRef target = grok.create("target");
    String cwd = grok.lab.project.toString();
    JsonNode forked =
        grok.call(
            "_x.ai/session/fork",
            Map.of("sourceSessionId", target.id(), "sourceCwd", cwd, "newCwd", cwd));
    SessionRef fork = SessionRef.of(HarnessId.GROK, forked.path("newSessionId").asText());
    Instant past = Instant.now().minus(Duration.ofDays(40));
    Path summary = grok.folder(fork).resolve("summary.json");
    Files.writeString(
        summary,
        Files.readString(summary).replaceAll("\\d{4}-\\d\\d-\\d\\dT[^\"]+", past.toString()));
    try (Stream<Path> files = Files.walk(grok.folder(fork))) {
      for (Path file : files.toList()) {
        Files.setLastModifiedTime(file, FileTime.from(past));
      }
    }
    String untouched = grok.fingerprint(fork);

    control.rename(target, "x".repeat(100));
    control.delete(target);

    assertThat(grok.fingerprint(fork)).isEqualTo(untouched);
    assertThat(control.find(fork).orElseThrow().parent()).isEmpty();
  }

  private static Instant millis(JsonNode time) {
    return Instant.ofEpochMilli(Instant.parse(time.asText()).toEpochMilli());
  }
}
