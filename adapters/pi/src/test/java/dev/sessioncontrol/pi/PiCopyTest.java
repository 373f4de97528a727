package dev.sessioncontrol.pi;

import static dev.sessioncontrol.support.fixtures.Calls.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class PiCopyTest {
  @TempDir Path folder;
  @AutoClose FakePi pi;
  private SessionControl control;

  @BeforeEach
  void open() throws IOException {
    pi = new FakePi(folder);
    control = pi.open();
  }

  @AfterEach
  void close() {
    control.close();
  }

  @Test
  void aRestoreNeedsNeitherPiNorItsStore() throws IOException {
    SessionRef ref = pi.create("kept");
    SessionBackup backup = control.backup(ref);
    pi.moveStoreAside();
    pi.environment.put("PATH", folder.resolve("nothing").toString());

    try (SessionControl without = pi.open()) {
      HarnessInfo info = without.harnesses().get(0);
      assertThat(info.availability(SessionVerb.FORK).isAvailable()).isFalse();
      assertThat(info.availability(SessionVerb.RESTORE).isAvailable()).isTrue();
      assertThat(without.restore(backup).row()).contains(backup.row());
    }
  }

  @Test
  void aSessionThatHasMovedIsNotRestoredBesideItself() throws IOException {
    SessionRef ref = pi.create("moved");
    SessionBackup backup = control.backup(ref);
    Files.move(pi.file(ref.id()), pi.file(ref.id()).resolveSibling("other.jsonl"));

    assertThat(control.restore(backup).changed()).isFalse();
    assertThat(pi.file(ref.id())).doesNotExist();
  }

  @Test
  void anotherSessionUnderTheFilesNameIsNotOverwritten() throws IOException {
    SessionRef ref = pi.create("mine");
    SessionBackup backup = control.backup(ref);
    String other = FakePi.header("other", "/work") + FakePi.turn("theirs");
    Files.writeString(pi.file(ref.id()), other);

    assertRefused(Reason.BLOCKED, "never overwrites", () -> control.restore(backup));
    assertThat(pi.file(ref.id())).hasContent(other);
  }

  @Test
  void aFileIsNotPutWherePiWouldNotLook() throws IOException {
    SessionBackup backup = control.backup(pi.create("in a project"));
    Path flat = folder.resolve("flat");
    pi.environment.put("PI_CODING_AGENT_SESSION_DIR", flat.toString());

    try (SessionControl other = pi.open()) {
      assertRefused(Reason.BLOCKED, "sessionDir", () -> other.restore(backup));
    }
    assertThat(flat).doesNotExist();
  }

  @Test
  void aFileWithoutIdsCannotBeCut() throws IOException {
    String turn = FakePi.turn("hi").replaceAll("\"id\":\"e.\",\"parentId\":[^,]*,", "");
    pi.write("old", turn + turn);
    SessionMutation cut = SessionMutation.builder(FakePi.ref("old")).upTo(2).build();

    assertRefused(Reason.BAD_ARGUMENT, "first format", () -> control.mutate(SessionVerb.FORK, cut));
  }

  @Test
  void aForksTitleNeverGoesToItsSource() throws IOException {
    SessionRef ref = pi.create("source");
    String stays = "{\"id\":\"%s\",\"success\":true,\"data\":{\"sessionId\":\"" + ref.id() + "\"}}";
    List<String> asked = new CopyOnWriteArrayList<>();
    pi.program()
        .onRun(
            run ->
                run.serve(
                    line -> {
                      asked.add(Json.parse(line).path("type").asText());
                      return stays.formatted(Json.parse(line).path("id").asText());
                    }));
    SessionMutation fork = SessionMutation.builder(ref).title("fork").build();

    assertRefused(Reason.DOOR_FAILED, "new session", () -> control.mutate(SessionVerb.FORK, fork));
    assertThat(asked).containsExactly("get_state", "clone", "get_state");
  }

  private static void assertRefused(Reason reason, String words, Executable call) {
    assertThat(failure(reason, call)).hasMessageContaining(words);
  }
}
