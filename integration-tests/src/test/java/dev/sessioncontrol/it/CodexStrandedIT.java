package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Threads whose files a Codex had moved when it was killed, and whose rows it had not. */
class CodexStrandedIT {
  @AutoClose private RealCodex codex;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    codex = new RealCodex(folder.resolve("it's $HOME; é"), RealCodex.CURRENT);
  }

  @ParameterizedTest
  @EnumSource(names = {"ARCHIVE", "UNARCHIVE"})
  void theLineInTheListingAndInTheFailureMendsEveryRollout(SessionVerb verb) throws Exception {
    SessionRef thread = codex.createReverted();
    strand(verb, thread, List.of(thread));

    String line = onlyMove(codex.lab.cli("list", "--harness", "codex", "--state", "all").err());
    Lab.Run failed = codex.lab.cli(verb.wireName(), "codex", thread.id());
    assertThat(failed.exitCode()).isOne();
    assertThat(failed.err()).contains("The thread is stranded").doesNotContain("Likely causes");
    assertThat(onlyMove(failed.err())).isEqualTo(line).doesNotContain("&&");

    mendRepeatAndResume(line, verb, List.of(thread));
  }

  @ParameterizedTest
  @EnumSource(names = {"ARCHIVE", "UNARCHIVE"})
  void oneLineMendsAParentAndItsChild(SessionVerb verb) throws Exception {
    List<SessionRef> family = codex.createWithChild();
    strand(verb, family.get(0), family);

    String line;
    try (SessionControl control = codex.open()) {
      SessionQuery all = SessionQuery.builder().state(SessionQuery.State.ALL).build();
      line = onlyMove(control.list(all).problems().toString());
      assertThat(onlyMove(failure(control, verb, family.get(0)))).isEqualTo(line);
    }

    mendRepeatAndResume(line, verb, family);
  }

  @Test
  void aParentIsNotMovedWithoutItsStrandedChild() throws Exception {
    List<SessionRef> family = codex.createWithChild();
    strand(SessionVerb.ARCHIVE, family.get(0), List.of(family.get(1)));

    String line;
    try (SessionControl control = codex.open()) {
      line = onlyMove(failure(control, SessionVerb.ARCHIVE, family.get(0)));
    }
    assertThat(codex.stored(family.get(0))).isEqualTo(Stored.ACTIVE);

    mendRepeatAndResume(line, SessionVerb.ARCHIVE, family);
  }

  @Test
  void aThreadThatCodexCanFinishMovingGetsNoAdviceThatWouldUndoThat() throws Exception {
    SessionRef thread = codex.createReverted();
    Path older = codex.rollouts(thread).get(0);
    Files.move(older, archive().resolve(older.getFileName()));

    try (SessionControl control = codex.open()) {
      onlyMove(control.list(SessionQuery.builder().build()).problems().toString());
      assertThat(control.archive(thread).warnings()).isEmpty();
    }
    assertThat(codex.stored(thread)).isEqualTo(Stored.ARCHIVED);
  }

  @Test
  void aStrandedThreadCanBeDeletedAsItIs() throws Exception {
    SessionRef thread = codex.create("hello");
    strand(SessionVerb.ARCHIVE, thread, List.of(thread));

    try (SessionControl control = codex.open()) {
      assertThat(control.delete(thread).warnings()).isEmpty();
    }
    assertThat(codex.stored(thread)).isEqualTo(Stored.ABSENT);
  }

  /** Does to the files of some threads what Codex does first for this verb on their root. */
  private void strand(SessionVerb verb, SessionRef root, List<SessionRef> threads)
      throws IOException {
    List<Path> active = new ArrayList<>();
    for (SessionRef thread : threads) {
      active.addAll(codex.rollouts(thread));
    }
    if (verb == SessionVerb.UNARCHIVE) {
      try (SessionControl control = codex.open()) {
        control.archive(root);
      }
    }
    for (Path file : active) {
      Path archived = archive().resolve(file.getFileName());
      if (verb == SessionVerb.ARCHIVE) {
        Files.move(file, archived);
      } else {
        Files.move(archived, file);
      }
    }
  }

  private Path archive() throws IOException {
    return Files.createDirectories(codex.home.resolve("archived_sessions"));
  }

  private static String failure(SessionControl control, SessionVerb verb, SessionRef thread) {
    return Lab.failure(
            Reason.DOOR_FAILED, Effect.NONE, () -> control.mutate(verb, SessionMutation.of(thread)))
        .getMessage();
  }

  private static String onlyMove(String text) {
    List<String> moves = text.lines().filter(line -> line.strip().startsWith("mv ")).toList();
    assertThat(moves).as("the lines to paste in: %s", text).hasSize(1);
    return moves.get(0);
  }

  private void mendRepeatAndResume(String line, SessionVerb verb, List<SessionRef> family)
      throws Exception {
    SessionRef root = family.get(0);
    codex.lab.run(Path.of("/bin/sh"), "-c", line).succeeded();
    try (SessionControl control = codex.open()) {
      assertThat(control.mutate(verb, SessionMutation.of(root)).changed()).isTrue();
      for (SessionRef thread : family) {
        assertThat(codex.stored(thread))
            .isEqualTo(verb == SessionVerb.ARCHIVE ? Stored.ARCHIVED : Stored.ACTIVE);
      }
      control.unarchive(root);
      codex.addTurn(root, "are you back?", "I am");
      assertThat(control.transcript(root).messages()).hasSizeGreaterThan(2);
      assertThat(control.transcript(root).messages().get(0).text()).isEqualTo("I am");
    }
  }
}
