package dev.sessioncontrol.it;

import static dev.sessioncontrol.SessionVerb.DELETE;
import static dev.sessioncontrol.SessionVerb.FORK;
import static dev.sessioncontrol.SessionVerb.RESTORE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.luben.zstd.ZstdOutputStream;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Trashes, restores and forks a real Codex's threads, and has Codex carry on in them. */
class CodexCopyIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {RealCodex.CURRENT, "0.140.0"})
  void aRichThreadComesBackArchivedAndNamedWithItsChild(String version) throws Exception {
    try (CodexHistory history = new CodexHistory(folder, version);
        SessionControl control = history.codex.open()) {
      RealCodex codex = history.codex;
      SessionRef thread = RealCodex.ref(history.thread);
      SessionRef child = RealCodex.ref(history.child);
      List<String> shown = ownItems(codex, thread);
      List<String> shownOfChild = ownItems(codex, child);
      control.delete(RealCodex.ref(history.fork));
      control.archive(thread);
      SessionBackup backup = trash(control, thread);
      codex.model.requests.clear();

      SessionMutationOutcome outcome = control.restore(backup);

      assertThat(codex.model.requests).isEmpty();
      assertThat(outcome.affected()).containsExactly(child);
      assertThat(Lab.messages(outcome.notices(), Notice.NOT_RESTORED))
          .hasSize(history.isCurrent ? 2 : 0)
          .allMatch(loss -> loss.contains("without its pin"));
      assertThat(codex.ownListing(true))
          .containsOnlyKeys(thread, child)
          .containsEntry(thread, "renamed");
      assertThat(control.restore(backup).changed()).isFalse();
      control.unarchive(thread);
      assertThat(control.restore(backup).changed()).as("after the user's unarchive").isFalse();
      assertThat(ownItems(codex, thread)).isEqualTo(shown);
      assertThat(ownItems(codex, child)).isEqualTo(shownOfChild);
      assertThat(nextRequest(codex, thread))
          .contains("fix it", "in short", "INSTEAD")
          .doesNotContain("undone");
    }
  }

  @Test
  void aRepeatFinishesARestoreThatStoppedAfterAnyStep() throws Exception {
    try (RealCodex codex = new RealCodex(folder, RealCodex.CURRENT);
        SessionControl control = codex.open()) {
      SessionRef thread = codex.createReverted();
      String name = "two\nlines " + "long ".repeat(50) + "end";
      try (CodexClient client = codex.client()) {
        client.call("thread/name/set", Map.of("threadId", thread.id(), "name", name));
      }
      List<String> shown = ownItems(codex, thread);
      List<Path> rollouts = new ArrayList<>(codex.rollouts(thread));
      Collections.reverse(rollouts);
      for (Path rollout : rollouts) {
        Files.copy(rollout, aside(rollout), StandardCopyOption.COPY_ATTRIBUTES);
      }
      control.archive(thread);
      SessionBackup backup = trash(control, thread);

      for (int steps = 1; steps <= 4; steps++) {
        for (Path rollout : rollouts.subList(0, Math.min(steps, 2))) {
          Files.createDirectories(rollout.getParent());
          Files.copy(aside(rollout), rollout, StandardCopyOption.COPY_ATTRIBUTES);
        }
        if (steps >= 3) {
          try (CodexClient client = codex.client()) {
            client.call("thread/read", Map.of("threadId", thread.id()));
            if (steps == 4) {
              client.call("thread/name/set", Map.of("threadId", thread.id(), "name", name));
            }
          }
        }

        assertThat(control.restore(backup).changed()).as("after %d steps", steps).isTrue();

        assertThat(codex.stored(thread)).isEqualTo(Stored.ARCHIVED);
        assertThat(Lab.sql(codex.index(), "SELECT name FROM threads")).containsExactly(name);
        assertThat(ownItems(codex, thread)).isEqualTo(shown);
        control.delete(thread);
      }
    }
  }

  @Test
  void childrenOfEveryKindComeBackIntoANewHomeEachOnItsOwnSide() throws Exception {
    try (RealCodex codex = new RealCodex(folder, RealCodex.CURRENT)) {
      SessionRef owner = codex.createOwner();
      SessionRef spawned;
      try (CodexClient client = codex.client()) {
        client.call("thread/resume", Map.of("threadId", owner.id()));
        client.turn(owner.id(), "SPAWN");
        spawned = RealCodex.ref(client.awaitChildOf(owner.id()));
      }
      List<String> rows;
      SessionBackup backup;
      try (SessionControl control = codex.open()) {
        control.archive(owner);
        control.unarchive(spawned);
        rows = rows(control);
        backup = control.backup(owner);
      }
      Path config = Files.move(codex.home, folder.resolve("old-home")).resolve("config.toml");
      Files.copy(config, Files.createDirectory(codex.home).resolve("config.toml"));

      try (SessionControl control = codex.open()) {
        assertThat(control.restore(backup).affected()).hasSize(4);
        assertThat(rows(control)).hasSize(5).containsExactlyInAnyOrderElementsOf(rows);
      }
    }
  }

  @Test
  void compressedRolloutsComeBackOnceAndARevertedThreadKeepsItsTitle() throws Exception {
    try (RealCodex codex = new RealCodex(folder, RealCodex.CURRENT);
        SessionControl control = codex.open()) {
      SessionRef thread = codex.createReverted();
      for (Path rollout : codex.rollouts(thread)) {
        try (OutputStream compressed =
            new ZstdOutputStream(Files.newOutputStream(Path.of(rollout + ".zst")))) {
          Files.copy(rollout, compressed);
        }
        Files.delete(rollout);
      }
      SessionBackup backup = trash(control, thread);

      assertThat(control.restore(backup).row().flatMap(SessionRow::title)).contains("first");

      try (CodexClient client = codex.client()) {
        client.call("thread/resume", Map.of("threadId", thread.id()));
      }
      assertThat(control.restore(backup).changed()).as("after Codex unpacked one").isFalse();
      assertThat(codex.rollouts(thread)).hasSize(2);
      assertThat(nextRequest(codex, thread)).contains("first", "third");
    }
  }

  @Test
  void threadsWithNoTurnComeBack() throws Exception {
    try (RealCodex codex = new RealCodex(folder, RealCodex.CURRENT);
        SessionControl control = codex.open()) {
      Map<String, String> project = Map.of("cwd", codex.lab.project.toString());
      String named;
      String reverted;
      try (CodexClient client = codex.client()) {
        named = client.call("thread/start", project).at("/thread/id").asText();
        client.call("thread/name/set", Map.of("threadId", named, "name", "no prompt"));
        reverted = client.call("thread/start", project).at("/thread/id").asText();
        String only = client.turn(reverted, "undone");
        client.call("thread/revert", Map.of("threadId", reverted, "beforeTurnId", only));
      }

      for (String thread : List.of(named, reverted)) {
        SessionBackup backup = trash(control, RealCodex.ref(thread));
        assertThat(control.restore(backup).row().flatMap(SessionRow::title))
            .isEqualTo(backup.row().title());
      }
    }
  }

  @Test
  void aForkIsRestoredOnlyAfterItsSource() throws Exception {
    try (RealCodex codex = new RealCodex(folder, RealCodex.CURRENT);
        SessionControl control = codex.open()) {
      SessionRef source = codex.create("the source's prompt");
      SessionRef fork = control.fork(source).ref();
      SessionMutation trashFork = SessionMutation.builder(fork).keepBackup(true).build();
      assertThat(Lab.messages(control.plan(DELETE, trashFork).notices(), Notice.NOT_RESTORED))
          .singleElement()
          .asString()
          .contains(source.id());
      SessionBackup ofFork = trash(control, fork);
      SessionBackup ofSource = trash(control, source);

      assertThat(Lab.failure(Reason.BLOCKED, Effect.NONE, () -> control.restore(ofFork)))
          .hasMessageContaining(source.id());
      assertThat(codex.stored(fork)).isEqualTo(Stored.ABSENT);

      control.restore(ofSource);
      control.restore(ofFork);
      assertThat(nextRequest(codex, fork)).contains("the source's prompt");
    }
  }

  @Test
  void aRestoreFinishesAfterADeleteThatLeftTheRow() throws Exception {
    try (RealCodex codex = new RealCodex(folder, RealCodex.CURRENT);
        SessionControl control = codex.open()) {
      for (Stored side : List.of(Stored.ACTIVE, Stored.ARCHIVED)) {
        SessionRef thread = codex.create("hello");
        if (side == Stored.ARCHIVED) {
          control.archive(thread);
        }
        SessionBackup backup = control.backup(thread);
        Files.delete(codex.rollouts(thread).get(0));

        assertThat(control.restore(backup).changed()).isTrue();

        assertThat(codex.stored(thread)).isEqualTo(side);
      }
    }
  }

  @Test
  void aRichThreadIsForkedWholeAndBeforeEachPrompt() throws Exception {
    try (CodexHistory history = new CodexHistory(folder, RealCodex.CURRENT);
        SessionControl control = history.codex.open()) {
      RealCodex codex = history.codex;
      SessionRef thread = RealCodex.ref(history.thread);
      List<SessionEntry> messages = messages(control, thread);
      codex.model.requests.clear();

      SessionMutationOutcome whole =
          control.mutate(FORK, SessionMutation.builder(thread).title("all of it").build());
      List<SessionRef> shorter = new ArrayList<>();
      for (int kept = 1; kept < messages.size(); kept++) {
        SessionMutation cut = SessionMutation.builder(thread).upTo(kept).build();
        if (messages.get(kept).kind() == SessionEntry.Kind.USER) {
          shorter.add(control.mutate(FORK, cut).ref());
        } else {
          Lab.failure(Reason.BAD_ARGUMENT, Effect.NONE, () -> control.mutate(FORK, cut));
        }
      }

      assertThat(codex.model.requests).isEmpty();
      assertThat(whole.notices()).extracting(Notice::code).contains(Notice.NOT_COPIED);
      assertThat(nextRequest(codex, whole.ref())).contains("fix it", "in short", "INSTEAD");
      assertThat(codex.ownListing(false)).containsEntry(whole.ref(), "all of it");
      assertThat(nextRequest(codex, shorter.get(0)))
          .contains("fix it", "quince", "fixed")
          .doesNotContain("DELEGATE");
    }
  }

  @Test
  void anOpenThreadIsForkedButNotOneInATurnOrInTheArchive() throws Exception {
    try (RealCodex codex = new RealCodex(folder, RealCodex.CURRENT);
        SessionControl control = codex.open()) {
      SessionRef thread = codex.create("hello");
      try (CodexClient client = codex.client()) {
        client.call("thread/resume", Map.of("threadId", thread.id()));
        control.fork(thread);
        client.interrupt(
            thread.id(),
            "SLOW",
            () -> {
              Lab.await("the turn", () -> codex.model.slowStreamsStarted.get() > 0);
              Lab.failure(Reason.IN_USE, Effect.NONE, () -> control.fork(thread));
              return true;
            });
      }
      control.archive(thread);

      assertThat(Lab.failure(Reason.BLOCKED, Effect.NONE, () -> control.fork(thread)))
          .hasMessageContaining("Unarchive");
    }
  }

  @Test
  void awkwardMessagesAreHandedOverAsTheyAre() throws Exception {
    List<String> said =
        List.of(
            "/clear 日本語",
            "<b>\"quoted\"</b> \\",
            "<user_query>in tags</user_query>",
            "long ".repeat(20_000) + "end",
            "<command-name>/x</command-name>\nand a prompt last");
    try (RealCodex codex = new RealCodex(folder, RealCodex.CURRENT)) {
      Path config = codex.home.resolve("config.toml");
      Files.writeString(codex.lab.home.resolve("rules.md"), "be brief");
      Files.writeString(
          config,
          "sqlite_home = \"~/db\"\nmodel_instructions_file = \"~/rules.md\"\n"
              + Files.readString(config));
      InMemoryHarness other = InMemoryHarness.of(HarnessId.of("other"));
      SessionRef source = other.add("source");
      other.addEntry(source, SessionEntry.builder(SessionEntry.Kind.ASSISTANT, "welcome").build());
      for (int i = 0; i < said.size(); i++) {
        SessionEntry.Kind kind = i % 2 == 0 ? SessionEntry.Kind.USER : SessionEntry.Kind.ASSISTANT;
        other.addEntry(source, SessionEntry.builder(kind, said.get(i)).build());
      }
      SessionMutation.Builder handOver =
          SessionMutation.builder(source).to(HarnessId.CODEX).cwd(codex.lab.project);

      try (SessionControl control = codex.lab.control().adapters(other, codex.adapter()).build()) {
        assertThat(Lab.messages(control.plan(FORK, handOver.build()).notices(), Notice.NOT_COPIED))
            .anyMatch(loss -> loss.contains("before the first prompt"));
        SessionRef first = control.mutate(FORK, handOver.build()).ref();
        SessionRef named = control.mutate(FORK, handOver.title("handed over").build()).ref();
        SessionRef cut = control.mutate(FORK, SessionMutation.builder(named).upTo(2).build()).ref();

        assertThat(codex.model.requests).isEmpty();
        assertThat(codex.ownListing(false)).containsKey(first).containsEntry(named, "handed over");
        assertThat(codex.lab.home.resolve(".claude")).doesNotExist();
        assertThat(messages(control, cut)).map(SessionEntry::text).isEqualTo(said.subList(0, 2));
        control.restore(trash(control, first));
        assertThat(Lab.parse(nextRequest(codex, first)).findValuesAsText("text"))
            .containsSubsequence(said);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.140.0", "0.135.0"})
  void anOlderCodexRestoresAndForksWholeThreadsOnly(String version) throws Exception {
    try (RealCodex codex = new RealCodex(folder, version);
        SessionControl control = codex.open()) {
      SessionRef thread = codex.create("first");
      codex.addTurn(thread, "second", "ok");
      SessionMutation cut = SessionMutation.builder(thread).upTo(2).build();
      Lab.failure(Reason.TOO_OLD, Effect.NONE, () -> control.mutate(FORK, cut));

      SessionRef fork =
          control.mutate(FORK, SessionMutation.builder(thread).title("named").build()).ref();
      control.backup(fork);
      Files.delete(codex.rollouts(fork).get(0));
      Files.delete(codex.home.resolve("session_index.jsonl"));
      Lab.sql(codex.index(), "DELETE FROM threads WHERE id = ?", fork.id());

      assertThat(control.mutate(RESTORE, SessionMutation.of(fork)).row().flatMap(SessionRow::title))
          .contains("named");
      assertThat(nextRequest(codex, fork)).contains("first", "second");
    }
  }

  private Path aside(Path rollout) {
    return folder.resolve(rollout.getFileName());
  }

  static SessionBackup trash(SessionControl control, SessionRef thread) {
    return control
        .mutate(DELETE, SessionMutation.builder(thread).keepBackup(true).build())
        .backup()
        .orElseThrow();
  }

  private static List<String> rows(SessionControl control) {
    SessionQuery all = SessionQuery.builder().state(SessionQuery.State.ALL).children(true).build();
    return control.list(all).sessions().stream()
        .map(row -> List.of(row.ref(), row.title(), row.parent(), row.archived()).toString())
        .toList();
  }

  private static List<SessionEntry> messages(SessionControl control, SessionRef thread) {
    try (Stream<SessionEntry> entries = control.entries(thread)) {
      return entries.filter(entry -> entry.kind().isMessage()).toList();
    }
  }

  /** Returns what Codex shows of a thread that it has not loaded. */
  private static List<String> ownItems(RealCodex codex, SessionRef thread) throws IOException {
    try (CodexClient client = codex.client()) {
      return client
          .call("thread/read", Map.of("threadId", thread.id(), "includeTurns", true))
          .at("/thread/turns")
          .valueStream()
          .flatMap(turn -> turn.path("items").valueStream())
          .map(JsonNode::toString)
          .toList();
    }
  }

  /** Resumes a thread and sends a turn, and returns the input that the model got. */
  private static String nextRequest(RealCodex codex, SessionRef thread) throws IOException {
    codex.model.requests.clear();
    codex.addTurn(thread, "carry on", "ok");
    return codex.model.requests.get(0).path("input").toString();
  }
}
