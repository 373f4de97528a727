package dev.sessioncontrol.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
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
import dev.sessioncontrol.openclaw.OpenClawAdapter;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.testkit.CopyContract;
import dev.sessioncontrol.testkit.SafetyFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Backups and forks on real OpenClaw. The contract runs here too, since a gateway is slow to start.
 */
class OpenClawCopyIT {
  @TempDir private static Path folder;
  private static RealOpenClaw openClaw;
  private static SessionRef rich;

  @BeforeAll
  static void makeHistory() throws Exception {
    openClaw = new RealOpenClaw(folder, RealOpenClaw.VERSION);
    openClaw.start();
    rich = OpenClawHistory.rich(openClaw).ref();
    try (SessionControl control = openClaw.control(false)) {
      control.rename(rich, "Rich");
      control.archive(rich);
    }
  }

  @AfterAll
  static void stopGateway() throws Exception {
    openClaw.close();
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
                  openClaw.stateFolder().resolve("agents/work/agent/openclaw-agent.sqlite"),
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

  @Nested
  class Contract extends CopyContract {
    @Override
    protected SafetyFixture newFixture(Path emptyFolder) {
      return new Fixture(emptyFolder);
    }
  }

  /**
   * The gateway is shared, so nothing may harm its store, and each test's titles are freed again.
   */
  private static final class Fixture implements SafetyFixture {
    private final Path home;
    private final List<SessionRef> created = new ArrayList<>();

    Fixture(Path home) {
      this.home = home;
    }

    @Override
    public HarnessAdapter adapter() {
      return new OpenClawAdapter();
    }

    @Override
    public SessionControl open(HarnessAdapter adapter) {
      return openClaw
          .lab
          .control()
          .environment(Map.of("HOME", home.toString()))
          .home(HarnessId.OPENCLAW, openClaw.stateFolder())
          .adapters(adapter)
          .build();
    }

    @Override
    public SessionRef create(String title) throws Exception {
      SessionRef ref = openClaw.create();
      openClaw.call("sessions.patch", Map.of("key", ref.id(), "label", title));
      created.add(ref);
      return ref;
    }

    @Override
    public void addTurn(SessionRef ref, String prompt, String answer) throws Exception {
      openClaw.model.script.when(prompt, Script.Reply.text(answer));
      openClaw.say(ref, prompt);
    }

    @Override
    public SessionRef unknown() {
      return SessionRef.of(HarnessId.OPENCLAW, "agent:main:unknown", "main");
    }

    @Override
    public Stored stored(SessionRef ref) throws Exception {
      JsonNode row = openClaw.describe(ref);
      if (row.isNull()) {
        return Stored.ABSENT;
      }
      return row.path("archived").asBoolean() ? Stored.ARCHIVED : Stored.ACTIVE;
    }

    @Override
    public String fingerprint(SessionRef ref) throws Exception {
      JsonNode row = openClaw.describe(ref);
      return List.of(
              row.path("label"), row.path("updatedAt"), new OpenClawHistory(openClaw, ref).own())
          .toString();
    }

    @Override
    public void startUsing(SessionRef ref) {
      throw shared();
    }

    @Override
    public void breakStore() {
      throw shared();
    }

    @Override
    public boolean moveStoreAside() {
      throw shared();
    }

    @Override
    public boolean upgradeStore() {
      throw shared();
    }

    @Override
    public List<Map<String, String>> homeVariables() {
      return List.of(Map.of("OPENCLAW_STATE_DIR", openClaw.stateFolder().toString()));
    }

    @Override
    public void close() throws IOException {
      try {
        for (SessionRef ref : created) {
          openClaw.answers("sessions.delete", Map.of("key", ref.id()));
        }
      } catch (Exception e) {
        throw new IOException(e);
      }
    }

    private static UnsupportedOperationException shared() {
      return new UnsupportedOperationException("Other tests use this gateway too.");
    }
  }
}
