package dev.sessioncontrol.nativestore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import dev.sessioncontrol.testkit.fixtures.Links;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which files go with a conversation, and which never do. */
class NeighboursTest {
  private NativeFixture fixture;
  private SessionRef a;
  @AutoClose private SessionControl control;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    fixture = new NativeFixture(folder);
    a = fixture.createNamed("a", "a");
    control = fixture.open();
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(fixture.root.resolve(name).getParent());
    return Files.writeString(fixture.root.resolve(name), text);
  }

  private static SessionRef ref(String name) {
    return SessionRef.of(HarnessId.SUPERCODE, name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.b", "a.meta", "a.git", "a.jsonl", "a.subagents", "ab", "archived"})
  void neitherOfTwoConversationsTakesTheOthersFiles(String name) throws IOException {
    String untouched = fixture.fingerprint(a);
    SessionRef other = fixture.createNamed(name, name);
    control.archive(other);
    control.delete(other);
    assertThat(fixture.stored(other)).isEqualTo(Stored.ABSENT);
    assertThat(fixture.fingerprint(a)).isEqualTo(untouched);

    untouched = fixture.fingerprint(fixture.createNamed(name, name));
    control.archive(a);
    control.delete(a);
    assertThat(fixture.stored(a)).isEqualTo(Stored.ABSENT);
    assertThat(fixture.fingerprint(other)).isEqualTo(untouched);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.sidecar", "a.meta", "a.git", "a.v0", "a.future", "a.future-log", "A"})
  void aMemberOfAFamilyIsNotAConversation(String name) throws IOException {
    assertThat(
            assertThrows(SessionControlException.class, () -> control.delete(ref(name))).reason())
        .isEqualTo(Reason.NOT_FOUND);
    assertThat(fixture.stored(a)).isEqualTo(Stored.ACTIVE);
  }

  @Test
  void aNewNameMayNotTakeOverAMemberOfAnotherFamily() {
    for (String name : List.of("a.future", "a.future-log")) {
      assertThatThrownBy(() -> fixture.store.save(name, "Title", List.of()))
          .hasMessageContaining("could not be told from those of 'a'");
    }
  }

  @Test
  void aNeighbourThatHasNoMetaYetIsLeftAloneWithAWarning() throws IOException {
    List<Path> theirs =
        List.of(
            write("a.b.jsonl", "{\"role\":\"user\"}\n"),
            write("a.b.future.json", "{}"),
            write("a.c.journal.jsonl", "{}\n"));

    assertThat(control.delete(a).warnings())
        .hasSize(3)
        .allMatch(warning -> warning.contains("left alone"));
    assertThat(theirs).allMatch(Files::exists);
  }

  @Test
  void aNeighbourThatSupercodeNamedLikeAMemberKeepsItsTranscript() throws IOException {
    write("a.events.meta.json", "{\"name\":\"a.events\"}");

    control.delete(a);

    assertThat(fixture.root.resolve("a.events.jsonl")).exists();
  }

  @Test
  void aDeleteLeavesNoTextInSupercodesCacheOrInADraft() throws IOException {
    List<Path> copies =
        List.of(
            write(".session-index.json", "hello a"),
            write(".session-control/draft", "hello a"),
            write("archived/a.jsonl", "hello a"));

    control.delete(a);

    assertThat(copies).noneMatch(Files::exists);
  }

  @Test
  void anArchiveNeverOverwritesADifferentCopy() throws IOException {
    Path older = write("archived/a.jsonl", "{\"role\":\"user\",\"content\":\"older\"}\n");
    String untouched = fixture.fingerprint(a);

    assertThat(assertThrows(SessionControlException.class, () -> control.archive(a)).reason())
        .isEqualTo(Reason.BLOCKED);
    assertThat(fixture.fingerprint(a)).isEqualTo(untouched);

    Files.copy(fixture.root.resolve("a.jsonl"), older, StandardCopyOption.REPLACE_EXISTING);
    assertThat(control.archive(a).changed()).isTrue();
  }

  @Test
  void aLinkIsNeitherFollowedNorBroken() throws IOException {
    Path outside = write("../outside/file", "keep");
    Links.create(fixture.root.resolve("a.sidecar.spill"), Path.of("../outside"));

    assertThatThrownBy(() -> control.archive(a)).hasMessageContaining("relative link");
    assertThat(control.delete(a).warnings())
        .singleElement()
        .asString()
        .contains("What it points to stays");
    assertThat(outside).hasContent("keep");
  }
}
