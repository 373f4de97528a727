package dev.sessioncontrol.support.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PinnedIdsTest {
  private static final SessionRow ROW =
      SessionRow.builder(SessionRef.of(HarnessId.CODEX, "a"), Instant.EPOCH).build();

  @TempDir Path folder;

  private PinnedIds read() {
    return PinnedIds.listedIn(folder.resolve("pins.json"), "pinned");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileWithAByteOrderMarkReadsLikeAnother(String encoding) throws IOException {
    Files.writeString(
        folder.resolve("pins.json"),
        "\uFEFF{\"other\": {},\r\n\"pinned\": [\"a\"]}",
        Charset.forName(encoding));

    assertThat(read().mark(ROW).pinned()).contains(true);
  }

  @Test
  void noFilePinsNothing() {
    assertThat(read().mark(ROW).pinned()).contains(false);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"pinned\":[\"a\"", "{\"pinned\":[\"a\",]}", "7"})
  void aDamagedFileStopsOnlyTheChangesThatAPinWouldSpare(String text) throws IOException {
    Files.writeString(folder.resolve("pins.json"), text);

    for (SessionVerb verb : List.of(SessionVerb.DELETE, SessionVerb.ARCHIVE)) {
      assertThatThrownBy(() -> PinnedIds.before(verb, this::read))
          .hasMessageContaining("pins.json: it is not JSON");
    }
    PinnedIds unknown = PinnedIds.before(SessionVerb.RENAME, this::read);
    assertThat(unknown.markAlso(ROW.toBuilder().pinned(false).build()).pinned()).isEmpty();
    assertThat(unknown.markAlso(ROW.toBuilder().pinned(true).build()).pinned()).contains(true);
  }
}
