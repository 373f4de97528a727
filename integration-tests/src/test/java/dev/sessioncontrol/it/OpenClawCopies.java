package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups and forks on real OpenClaw, of the rich history of {@link OpenClawHistoryIT}. */
abstract class OpenClawCopies {
  private final RealOpenClaw openClaw;
  private final SessionRef rich;

  /** Takes a conversation that is pinned and has the label "Rich", and leaves it so. */
  OpenClawCopies(RealOpenClaw openClaw, SessionRef rich) {
    this.openClaw = openClaw;
    this.rich = rich;
  }

  @BeforeEach
  void archive() throws Exception {
    openClaw.call("sessions.patch", Map.of("key", rich.id(), "pinned", false));
    try (SessionControl control = openClaw.control(false)) {
      control.archive(rich);
    }
  }

  @AfterEach
  void unarchive() throws Exception {
    try (SessionControl control = openClaw.control(false)) {
      control.unarchive(rich);
    }
    openClaw.call("sessions.patch", Map.of("key", rich.id(), "pinned", true));
  }

  private static List<String> messages(SessionControl control, SessionRef ref) {
    try (Stream<SessionEntry> entries = control.entries(ref)) {
      return entries.filter(entry -> entry.kind().isMessage()).map(SessionEntry::text).toList();
    }
  }

  private static String unzipped(SessionBackup backup) throws IOException {
    StringBuilder all = new StringBuilder();
    try (ZipFile zip = new ZipFile(backup.path())) {
      for (var entry : zip.stream().toList()) {
        all.append(new String(zip.getInputStream(entry).readAllBytes(), UTF_8));
      }
    }
    return all.toString();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void forksCallNoModelAndCanBeCarriedOn(boolean throughGateway) throws Exception {
    try (SessionControl control = openClaw.control(throughGateway)) {
      List<String> messages = messages(control, rich);
      int requests = openClaw.model.requests.size();
      SessionMutation.Builder fork = SessionMutation.builder(rich);

      SessionMutationOutcome whole =
          control.mutate(SessionVerb.FORK, fork.title("Whole " + throughGateway).build());
      SessionMutationOutcome cut =
          control.mutate(
              SessionVerb.FORK,
              fork.title("Cut " + throughGateway).upTo(messages.indexOf("see this")).build());
      SessionRef late =
          control
              .mutate(
                  SessionVerb.FORK, fork.title(null).upTo(messages.indexOf("ask a helper")).build())
              .ref();

      assertThat(openClaw.model.requests).hasSize(requests);
      assertThat(whole.notices()).map(Notice::code).containsExactly(Notice.NOT_COPIED);
      assertThat(messages(control, whole.ref())).isEqualTo(messages);
      assertThat(messages(control, late))
          .contains("after the compaction")
          .doesNotContain("ask a helper");
      assertThat(cut.row().orElseThrow())
          .returns(Optional.of("Cut " + throughGateway), SessionRow::title)
          .returns(Optional.empty(), SessionRow::parent)
          .returns(false, SessionRow::archived);
      assertThat(openClaw.say(whole.ref(), "go on"))
          .contains("after the compaction", "The helper saw seven.");
      assertThat(openClaw.say(cut.ref(), "go on"))
          .contains("read the note", "buy milk")
          .doesNotContain("see this", "a wrong turn");
      assertThat(messages(control, rich)).isEqualTo(messages);
    }
  }

  @Test
  void theLabelOfAnArchivedConversationIsRefusedBeforeAnythingIsMade() throws Exception {
    assertThat(openClaw.answers("sessions.create", Map.of("agentId", "main", "label", "Rich")))
        .isFalse();
    try (SessionControl control = openClaw.control(false)) {
      Lab.failure(
          Reason.BAD_ARGUMENT,
          Effect.NONE,
          () ->
              control.mutate(
                  SessionVerb.FORK, SessionMutation.builder(rich).title("Rich").build()));
    }
  }

  @Test
  void aBackupHasTheChildAndInTheStateFolderWhatWasRewound() throws Exception {
    try (SessionControl local = openClaw.control(false);
        SessionControl remote = openClaw.control(true)) {
      assertThat(unzipped(local.backup(rich))).contains("a wrong turn", "[Subagent Context]");
      assertThat(unzipped(remote.backup(rich)))
          .contains("buy milk", "[Subagent Context]")
          .doesNotContain("a wrong turn");
    }
  }

  @Test
  void aTrashOfAnotherAgentsForkKeepsWhatCameBeforeAReset() throws Exception {
    SessionRef source = openClaw.create("work", "long");
    String lengthy = "hello" + " word".repeat(4000);
    openClaw.say(source, lengthy);
    try (SessionControl control = openClaw.control(false)) {
      SessionRef fork = control.fork(source).ref();
      control.reset(fork);
      assertThat(
              Lab.sql(
                  openClaw.database("work"),
                  "SELECT seq FROM transcript_events WHERE event_zstd IS NOT NULL"))
          .isNotEmpty();

      SessionBackup backup =
          control
              .mutate(SessionVerb.DELETE, SessionMutation.builder(fork).keepBackup(true).build())
              .backup()
              .orElseThrow();

      assertThat(fork.profile()).contains("work");
      assertThat(openClaw.describe(fork).isNull()).isTrue();
      assertThat(unzipped(backup).contains(lengthy)).isTrue();
    }
  }
}
