package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.testkit.PlainSearch;
import dev.sessioncontrol.testkit.fixtures.Conversations;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The last release of OpenClaw that keeps its conversations in {@code sessions.json}. */
class OlderOpenClawIT {
  @Test
  void itIsReadAndCanStartAConversationButIsTooOldToChangeOne(@TempDir Path folder)
      throws Exception {
    try (RealOpenClaw openClaw = new RealOpenClaw(folder, RealOpenClaw.OLDER_VERSION)) {
      Ledger ledger = openClaw.model.keepLedger();
      openClaw.start();
      SessionRef archived = openClaw.create("work", "archived");
      openClaw.call("sessions.patch", Map.of("key", archived.id(), "archived", true));
      assertThat(openClaw.stateFolder().resolve("agents/work/sessions/sessions.json")).exists();

      OpenClawHistory history = new OpenClawHistory(openClaw, openClaw.create());
      // Of a message that has words, this gateway shows neither the reasoning nor the call.
      history.useATool("");
      history.assertSameAsOwn(entry -> false);
      assertThat(Conversations.shown(history.stored()))
          .containsSubsequence("user: read the note", "tool_result exec: buy milk");

      SessionRef talked = openClaw.create();
      String lengthy = "hello" + " word".repeat(4000);
      openClaw.say(talked, lengthy);

      for (boolean throughGateway : List.of(false, true)) {
        try (SessionControl control = openClaw.control(throughGateway)) {
          assertThat(
                  OpenClawUsage.spent(
                      control, SessionQuery.builder().harnesses(HarnessId.OPENCLAW).build()))
              .containsEntry(
                  history.ref(),
                  ledger.total(request -> request.toString().contains("read the note")));
          PlainSearch.of(control, HarnessId.OPENCLAW).assertFindsPieces(control, 15, 5);

          TranscriptPage newest = control.transcript(talked, null, 1);
          assertThat(newest.messages()).extracting(TranscriptMessage::text).containsExactly("ok");
          assertThat(control.transcript(talked, newest.nextCursor().orElseThrow(), 1).messages())
              .extracting(TranscriptMessage::text)
              .containsExactly(lengthy);

          try (Stream<SessionEntry> copied = control.backupEntries(control.backup(talked))) {
            assertThat(copied).map(SessionEntry::text).contains(lengthy, "ok");
          }
          Lab.failure(Reason.TOO_OLD, Effect.NONE, () -> control.fork(talked));

          SessionRef created =
              control
                  .mutate(SessionVerb.NEW, SessionMutation.builder(HarnessId.OPENCLAW).build())
                  .ref();

          assertThat(
                  control.stream(
                      SessionQuery.builder()
                          .harnesses(HarnessId.OPENCLAW)
                          .state(SessionQuery.State.ALL)
                          .build()))
              .extracting(SessionRow::ref, SessionRow::archived)
              .contains(tuple(created, false), tuple(archived, true));
          for (SessionVerb verb :
              List.of(SessionVerb.ARCHIVE, SessionVerb.DELETE, SessionVerb.RESET)) {
            assertThat(
                    Lab.failure(
                        Reason.TOO_OLD,
                        Effect.NONE,
                        () -> control.mutate(verb, SessionMutation.of(created))))
                .hasMessageContaining(RealOpenClaw.OLDER_VERSION);
          }
        }
      }
    }
  }
}
