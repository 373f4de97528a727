package dev.sessioncontrol.gemini;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.support.fixtures.Calls;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.testkit.fixtures.Links;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What is refused, and what Gemini CLI is given. The import itself is run only on the real one. */
class GeminiForkTest extends OnFakeGemini {
  private final AtomicReference<String> given = new AtomicReference<>();

  @BeforeEach
  void converse() throws IOException {
    Files.createDirectories(home.workingFolder);
    home.program().onRun(run -> given.set(Files.readString(Path.of(run.arguments().get(1)))));
    home.create(ID, "first");
    home.addTurn(REF, "second", "answer");
  }

  @Test
  void aCutGivesTheFileAsItWasThen() throws IOException {
    String then = Files.readString(home.file(ID));
    home.addTurn(REF, "third", "answer");
    assertThat(importedFor(SessionMutation.builder(REF).upTo(4))).isEqualTo(then);
  }

  @Test
  void aCompressionThatNothingFollowsIsLeftOut() throws IOException {
    String then = Files.readString(home.file(ID));
    GeminiFixture.append(
        home.file(ID),
        GeminiFixture.message("summary", "user", "<state_snapshot>all</state_snapshot>"),
        GeminiFixture.message("thanks", "gemini", "Got it. Thanks for the additional context!"));
    assertThat(importedFor(SessionMutation.builder(REF))).isEqualTo(then);
  }

  @Test
  void aLineSeparatorIsEscaped() throws IOException {
    home.addTurn(REF, "one" + (char) 0x2028 + "two", "answer");
    assertThat(importedFor(SessionMutation.builder(REF))).contains("one\\u2028two");
  }

  @Test
  void aLineSeparatorInTheFirstPromptIsRefused() throws IOException {
    SessionRef source = home.create("one" + (char) 0x2029 + "two");
    assertRefused(Reason.BAD_ARGUMENT, SessionMutation.builder(source), "first prompt");
  }

  @Test
  void aCutThatNoStartOfTheFileHasIsRefused() throws IOException {
    GeminiFixture.write(home.file(ID), "{\"$patch\":{\"removeIds\":[\"answer\"]}}\n");
    assertRefused(Reason.BAD_ARGUMENT, SessionMutation.builder(REF).upTo(1), "has rewritten");
  }

  @Test
  void aCutWithinATurnIsRefused() {
    assertRefused(Reason.BAD_ARGUMENT, SessionMutation.builder(REF).upTo(3), "2 or 4");
  }

  @Test
  void anOlderFileIsForkedOnlyAsItIs() throws IOException {
    Files.delete(home.file(ID));
    Path file =
        writeLegacy(
            home.project.resolve("chats/session-0-abcdef01.json"),
            ID,
            GeminiFixture.message("1", "user", "old"),
            GeminiFixture.message("2", "gemini", "yes"));
    assertRefused(Reason.BAD_ARGUMENT, SessionMutation.builder(REF).title("new"), "older format");
    assertThat(importedFor(SessionMutation.builder(REF))).isEqualTo(Files.readString(file));
  }

  @Test
  void aSubagentIsNotForked() throws IOException {
    SessionRef child =
        home.create(
            home.project.resolve("chats/" + ID + "/child.jsonl"),
            GeminiFixture.header("child").put("kind", "subagent"),
            "task");
    assertRefused(Reason.NO_DOOR, SessionMutation.builder(child), "Fork its parent");
  }

  @Test
  void aForkNeedsItsFolder() throws IOException {
    Files.delete(home.workingFolder);
    assertRefused(Reason.NO_DOOR, SessionMutation.builder(REF), "is gone");
  }

  @Test
  void aNeighbourThatGoesIsReported() throws IOException {
    SessionRef neighbour = home.create("neighbour");
    home.program().onRun(run -> Files.delete(home.file(neighbour.id())));
    letTheImportStart();
    assertThat(Calls.failure(Reason.NOT_VERIFIED, Effect.PARTIAL, () -> control.fork(REF)))
        .hasMessageContaining(neighbour.id());
  }

  @Test
  void aConversationThatStartsMeanwhileIsNotTakenForTheFork() throws IOException {
    home.program().onRun(run -> home.addTurn(home.create("first"), "second", "answer"));
    letTheImportStart();
    Calls.failure(Reason.NOT_VERIFIED, Effect.UNKNOWN, () -> control.fork(REF));
  }

  /** The stand-in imports nothing, so no fork reads back. */
  private String importedFor(SessionMutation.Builder fork) throws IOException {
    letTheImportStart();
    Calls.failure(
        Reason.NOT_VERIFIED, Effect.UNKNOWN, () -> control.mutate(SessionVerb.FORK, fork.build()));
    return given.get();
  }

  /** Gemini CLI is started only with a link, and on Windows only a minute after the last change. */
  private void letTheImportStart() throws IOException {
    assumeTrue(Links.canBeMadeIn(home.folder), "this Windows makes no symbolic links");
    for (Path file : StoreFiles.entries(home.project.resolve("chats"))) {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(120)));
    }
  }

  private void assertRefused(Reason reason, SessionMutation.Builder fork, String words) {
    assertThat(failure(reason, () -> control.mutate(SessionVerb.FORK, fork.build())))
        .hasMessageContaining(words);
    assertThat(given).hasNullValue();
  }
}
