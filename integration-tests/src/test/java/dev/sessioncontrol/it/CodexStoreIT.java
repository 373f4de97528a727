package dev.sessioncontrol.it;

import static dev.sessioncontrol.it.Lab.failure;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.github.luben.zstd.ZstdOutputStream;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor.Kind;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real Codex on homes that are damaged, moved, compressed or not yet indexed. */
class CodexStoreIT {
  private static final int MANY = 2500;

  @AutoClose private RealCodex codex;
  private SessionRef thread;
  private Path rollout;

  @BeforeEach
  void createThread(@TempDir Path folder) throws IOException {
    codex = new RealCodex(folder, RealCodex.CURRENT);
    thread = codex.create("hello");
    rollout = codex.rollouts(thread).get(0);
  }

  @Test
  void anOlderCodexThatRemovesTheRolloutAndKeepsTheRowIsPartial() throws Exception {
    try (SessionControl older =
        codex.lab.control().program(HarnessId.CODEX, RealCodex.program("0.140.0")).build()) {
      failure(Reason.DOOR_FAILED, Effect.PARTIAL, () -> older.delete(thread));
    }
    assertThat(codex.stored(thread)).isEqualTo(Stored.TORN);

    try (SessionControl control = codex.open()) {
      assertThat(control.find(thread)).isPresent();
      assertThat(control.delete(thread).proof().evidence()).isEqualTo("row gone");
    }
    assertThat(codex.stored(thread)).isEqualTo(Stored.ABSENT);
  }

  @Test
  void aHomeBehindALinkIsTheSameHome() throws Exception {
    Path link = Files.createSymbolicLink(codex.lab.home.resolve("link"), codex.home);

    try (SessionControl linked =
            codex.lab.control().home(HarnessId.CODEX, link.resolve("sessions")).build();
        SessionControl direct = codex.open()) {
      assertThat(linked.archive(thread).warnings()).isEmpty();
      assertThat(direct.archive(thread).changed()).isFalse();
      assertThat(direct.delete(thread).warnings()).isEmpty();
    }
    assertThat(codex.stored(thread)).isEqualTo(Stored.ABSENT);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCompressedRolloutIsOneThread(boolean besideThePlainOne) throws Exception {
    try (OutputStream compressed =
        new ZstdOutputStream(Files.newOutputStream(Path.of(rollout + ".zst")))) {
      Files.copy(rollout, compressed);
    }
    if (!besideThePlainOne) {
      Files.delete(rollout);
    }

    try (SessionControl control = codex.open()) {
      SessionPage page = control.list(SessionQuery.builder().build());
      assertThat(page.sessions()).extracting(SessionRow::ref).containsExactly(thread);
      assertThat(page.problems()).isEmpty();
      control.delete(thread);
    }
    assertThat(codex.rollouts(thread)).isEmpty();
  }

  @Test
  void theDatabaseFolderOfTheConfigIsUsed() throws Exception {
    Path config = codex.home.resolve("config.toml");
    Files.writeString(config, "sqlite_home = \"data bases\"\n" + Files.readString(config));
    codex.lab.environment.put("CODEX_SQLITE_HOME", codex.lab.home.resolve("unused").toString());
    SessionRef later = codex.create("later");

    try (SessionControl control = codex.open()) {
      assertThat(control.archive(later).proof().evidence())
          .isEqualTo("row archived, rollout in archived_sessions");
    }
    assertThat(
            Lab.sql(
                codex.home.resolve("data bases/state_5.sqlite"),
                "SELECT archived FROM threads WHERE id = ?",
                later.id()))
        .containsExactly("1");
  }

  @ParameterizedTest
  @EnumSource(names = {"CLI", "RPC"})
  void aBrokenConfigIsNamedAndNeverQuoted(Kind door) throws Exception {
    for (String config :
        List.of("api_key = \"made-up-secret", "approval_policy = \"made-up-secret\"")) {
      Files.writeString(codex.home.resolve("config.toml"), config);

      try (SessionControl control =
          codex.lab.control().preferredDoor(HarnessId.CODEX, door).build()) {
        try {
          // The app-server may fall back to its defaults; the command never does.
          control.archive(thread);
          assertThat(door).isEqualTo(Kind.RPC);
          assertThat(codex.stored(thread)).isEqualTo(Stored.ARCHIVED);
        } catch (SessionControlException e) {
          assertThat(e)
              .hasMessageContaining("config.toml")
              .hasMessageNotContaining("made-up-secret");
        }
      }
    }
  }

  @Test
  void filesAloneGiveTheSameThreadsAsTheIndex() throws Exception {
    List<SessionRef> family = codex.createWithChild();
    SessionQuery all = SessionQuery.builder().children(true).state(SessionQuery.State.ALL).build();
    Function<SessionRow, List<Object>> facts =
        row -> List.of(row.ref(), row.title(), row.cwd(), row.parent(), row.archived());
    try (SessionControl control = codex.open()) {
      control.rename(thread, "named");
      control.archive(thread);
      List<List<Object>> indexed = control.stream(all).map(facts).toList();
      codex.removeIndex();

      assertThat(control.stream(all).map(facts))
          .containsExactlyInAnyOrderElementsOf(indexed)
          .hasSize(3);
      assertThat(control.delete(family.get(0)).affected()).containsExactly(family.get(1));
      assertThat(
              control
                  .rename(control.unarchive(thread).ref(), "by a server that has the new index")
                  .changed())
          .isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CLI", "RPC"})
  void aCodexThatIsBuildingItsIndexIsLeftToFinish(Kind door) throws Exception {
    cloneThreadAndRemoveIndex();
    Set<ProcessHandle> earlier = ProcessHandle.current().descendants().collect(toSet());

    try (SessionControl control =
        codex.lab.control().preferredDoor(HarnessId.CODEX, door).build()) {

      control.plan(
          SessionVerb.RENAME, SessionMutation.builder(thread).title("learns the version").build());
      SessionControlException error = hurriedArchive(control, thread);

      assertThat(error.reason()).isEqualTo(Reason.TIMED_OUT);
      assertThat(error.effect()).isEqualTo(door == Kind.CLI ? Effect.UNKNOWN : Effect.NONE);
      SessionPage page =
          control.list(
              SessionQuery.builder().state(SessionQuery.State.ALL).limit(2 * MANY).build());
      assertThat(page.sessions()).hasSize(MANY + 1);
    }

    Lab.await(
        "Codex to end by itself",
        () -> ProcessHandle.current().descendants().allMatch(earlier::contains));
    assertIndexIsWhole();
  }

  @Test
  void theIndexIsFinishedEvenAfterTheJarHasExited() throws Exception {
    cloneThreadAndRemoveIndex();

    for (int seconds = 2; !Files.exists(codex.index()); seconds++) {
      assertThat(codex.lab.cli("archive", "codex", thread.id(), "--timeout", seconds + "s").err())
          .doesNotContain("NOT_VERIFIED");
    }

    Lab.await("the archive that was left running", () -> Files.notExists(rollout));
    Lab.await(
        "that Codex to end",
        () ->
            ProcessHandle.allProcesses()
                .noneMatch(
                    process -> process.info().commandLine().orElse("").endsWith(thread.id())));
    assertIndexIsWhole();
  }

  /** On a slow machine the second can run out before Codex is even started; that is tried again. */
  private static SessionControlException hurriedArchive(SessionControl control, SessionRef thread) {
    for (int seconds = 1; ; seconds++) {
      SessionMutation hurried =
          SessionMutation.builder(thread).timeout(Duration.ofSeconds(seconds)).build();
      SessionControlException error =
          assertThrows(
              SessionControlException.class, () -> control.mutate(SessionVerb.ARCHIVE, hurried));
      if (error.getMessage().contains("left to finish")) {
        return error;
      }
      assertThat(seconds).as(error.getMessage()).isLessThan(5);
    }
  }

  private void assertIndexIsWhole() throws SQLException {
    assertThat(Lab.sql(codex.index(), "SELECT status FROM backfill_state"))
        .containsExactly("complete");
    assertThat(Lab.sql(codex.index(), "SELECT count(*) FROM threads"))
        .containsExactly(Integer.toString(MANY + 1));
  }

  private void cloneThreadAndRemoveIndex() throws IOException {
    String text = Files.readString(rollout);
    for (int n = 0; n < MANY; n++) {
      String id = "01900000-0000-7000-8000-%012d".formatted(n);
      Files.writeString(
          rollout.resolveSibling(rollout.getFileName().toString().replace(thread.id(), id)),
          text.replace(thread.id(), id));
    }
    codex.removeIndex();
  }
}
