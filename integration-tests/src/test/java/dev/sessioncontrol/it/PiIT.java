package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.TranscriptMessage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PiIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {RealPi.VERSION, RealPi.OLDER})
  void aSessionIsRenamedResumedListedAndRead(String version) throws Exception {
    try (RealPi pi = new RealPi(folder, version);
        SessionControl control = pi.open()) {
      SessionRef ref = pi.create("first 日本");
      assertThat(control.find(ref).flatMap(SessionRow::title)).contains("first 日本");
      Path extension =
          Files.createDirectories(pi.lab.project.resolve(".pi/extensions")).resolve("mark.js");
      Files.writeString(extension, "throw new Error('the extension ran');");

      control.rename(ref, "a new name");

      assertThat(pi.model.requests).as("renaming asks no model").hasSize(1);
      Files.delete(extension);
      String resume = control.resumeCommand(ref).toShellLine();
      pi.lab.run(Path.of("/bin/sh"), "-c", "cd / && " + resume + " -p second").succeeded();
      assertThat(pi.model.requests.get(1).toString()).contains("first 日本", "second");
      assertThat(control.transcript(ref, null, 20).messages())
          .map(TranscriptMessage::text)
          .containsExactly("ok", "second", "ok", "first 日本");

      JsonNode own = pi.ownListing().get(0);
      assertThat(own.path("name").asText()).isEqualTo("a new name");
      assertThat(control.list(SessionQuery.builder().harnesses(HarnessId.PI).build()).sessions())
          .containsExactly(
              SessionRow.builder(ref, Instant.parse(own.path("modified").asText()))
                  .title(own.path("name").asText())
                  .cwd(own.path("cwd").asText())
                  .createdAt(Instant.parse(own.path("created").asText()))
                  .sizeBytes(Files.size(Path.of(own.path("path").asText())))
                  .build());
      assertThat(control.harnesses())
          .filteredOn(info -> info.id().equals(HarnessId.PI))
          .map(HarnessInfo::version)
          .containsExactly(Optional.of(version));
    }
  }

  @Test
  void aSessionThatPiCannotOpenIsLeftAsItWas() throws Exception {
    try (RealPi pi = new RealPi(folder, RealPi.VERSION);
        SessionControl control = pi.open()) {
      SessionRef ref = pi.create("hello");
      String content = pi.fingerprint(ref);
      Files.delete(pi.lab.project);

      assertThat(Lab.failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.rename(ref, "new")))
          .hasMessageContaining("does not exist");
      assertThat(pi.fingerprint(ref)).isEqualTo(content);

      Files.createDirectory(pi.lab.project);
      Files.writeString(pi.file(ref).orElseThrow(), "\uFEFF" + content);

      Lab.failure(Reason.DOOR_FAILED, Effect.NONE, () -> control.rename(ref, "new"));
      assertThat(pi.fingerprint(ref)).isEqualTo("\uFEFF" + content);
    }
  }
}
