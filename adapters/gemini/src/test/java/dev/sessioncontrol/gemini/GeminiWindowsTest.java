package dev.sessioncontrol.gemini;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.testkit.HarnessFixture;
import dev.sessioncontrol.testkit.fixtures.Links;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What takes the place of {@link GeminiDeleteTest} where there is no named pipe. */
@EnabledOnOs(OS.WINDOWS)
class GeminiWindowsTest extends OnFakeGemini {
  @Test
  void aDeleteIsRefusedBeforeGeminiStarts() throws IOException {
    home.create(ID, "target");

    assertThat(failure(Reason.NO_DOOR, () -> control.delete(REF)))
        .hasMessageContaining("named pipe");

    assertThat(home.stored(REF)).isEqualTo(HarnessFixture.Stored.ACTIVE);
    assertThat(home.program().runs()).isEmpty();
    assertThat(control.harnesses().get(0))
        .returns(Optional.of("0.72.0"), HarnessInfo::version)
        .satisfies(
            info ->
                assertThat(info.availability(SessionVerb.DELETE).toString())
                    .contains("named pipe"));
  }

  @Test
  void aConversationThatHasJustChangedIsInUse() throws IOException {
    Files.createDirectories(home.workingFolder);
    home.addTurn(home.create(ID, "first"), "second", "answer");

    assertThat(failure(Reason.IN_USE, () -> control.fork(REF))).hasMessageContaining("last minute");
  }

  @Test
  void withNoLinksAForkSaysWhatItNeeds() throws IOException {
    assumeFalse(Links.canBeMadeIn(home.folder), "this Windows makes symbolic links");
    Files.createDirectories(home.workingFolder);
    home.addTurn(home.create(ID, "first"), "second", "answer");
    Files.setLastModifiedTime(home.file(ID), FileTime.from(Instant.now().minusSeconds(120)));

    assertThat(failure(Reason.DOOR_FAILED, () -> control.fork(REF)))
        .hasMessageContaining("Developer Mode");
    assertThat(home.program().runs()).isEmpty();
  }
}
