package dev.sessioncontrol.goose;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.support.fixtures.Calls;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is said and refused before goose's import is run. */
class GooseCopyTest {
  @AutoClose private FakeGoose goose;
  @AutoClose private SessionControl control;
  private final InMemoryHarness other = InMemoryHarness.of(HarnessId.of("other"));

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    goose = new FakeGoose(folder);
    control = goose.control().adapters(goose.adapter(), other).build();
  }

  @ParameterizedTest
  @CsvSource({
    "USER, cafe\u0301, would alter",
    "USER, a\uDB40\uDC41tag, would alter",
    "ASSISTANT, Ran into this error: mine, words of its own"
  })
  void aTextThatWouldNotReadBackIsNotHandedOver(SessionEntry.Kind kind, String text, String why) {
    SessionMutation handOver = handOver(kind, text);

    assertThat(
            Calls.failure(
                Reason.BAD_ARGUMENT, Effect.NONE, () -> control.mutate(SessionVerb.FORK, handOver)))
        .hasMessageContaining(why);
    assertThat(goose.database).doesNotExist();
  }

  @Test
  void thePlanSaysThatNoModelGetsAnAnswerThatComesFirst() {
    assertThat(
            control.plan(SessionVerb.FORK, handOver(SessionEntry.Kind.ASSISTANT, "hi")).notices())
        .anyMatch(notice -> notice.message().contains("begins with an answer"));
    assertThat(control.plan(SessionVerb.FORK, handOver(SessionEntry.Kind.USER, "hi")).notices())
        .noneMatch(notice -> notice.message().contains("begins with an answer"));
  }

  @Test
  void aDeleteSaysFirstThatTheImportWouldAlterTheText() throws IOException {
    SessionRef ref = goose.create("old");
    SessionMutation trash = SessionMutation.builder(ref).keepBackup(true).build();
    goose.addTurn(ref, "café", "日本");
    assertThat(control.plan(SessionVerb.DELETE, trash).notices())
        .noneMatch(notice -> notice.message().contains("alters"));

    goose.addTurn(ref, "cafe\u0301", "ok");

    assertThat(control.plan(SessionVerb.DELETE, trash).notices())
        .anyMatch(notice -> notice.message().contains("alters"));
  }

  @Test
  void aForkCannotEndInsideATurnOrAStoredMessage() throws IOException {
    SessionRef ref = goose.create("first");
    goose.message(ref.id(), "assistant", 2, FakeGoose.text("ok"), null);
    goose.message(
        ref.id(),
        "user",
        3,
        "[{\"type\":\"text\",\"text\":\"one\"},{\"type\":\"image\"},{\"type\":\"text\",\"text\":\"two\"}]",
        null);
    SessionMutation.Builder fork = SessionMutation.builder(ref);

    assertThat(control.plan(SessionVerb.FORK, fork.upTo(2).build()).changes()).isTrue();
    Map.of(1, "whole turns", 3, "stored as one")
        .forEach(
            (cut, why) ->
                assertThat(
                        Calls.failure(
                            Reason.BAD_ARGUMENT,
                            Effect.NONE,
                            () -> control.plan(SessionVerb.FORK, fork.upTo(cut).build())))
                    .hasMessageContaining(why));
  }

  private SessionMutation handOver(SessionEntry.Kind kind, String text) {
    SessionRef source = other.add("source");
    other.addEntry(source, SessionEntry.builder(kind, text).build());
    return SessionMutation.builder(source).to(HarnessId.GOOSE).cwd(goose.home).build();
  }
}
