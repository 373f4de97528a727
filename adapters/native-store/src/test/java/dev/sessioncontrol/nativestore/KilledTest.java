package dev.sessioncontrol.nativestore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.nativestore.internal.FileOperations;
import dev.sessioncontrol.nativestore.internal.Layout;
import dev.sessioncontrol.nativestore.internal.Transcripts;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Stops each change before each of its steps, with an error that nothing in the library catches.
 */
@Tag("stress")
class KilledTest {
  private static final List<NativeMessage> OLD = List.of(NativeMessage.user("hello a"));

  @TempDir Path folder;

  /** Returns false if the work needed no more steps than this, and so was not stopped. */
  private static boolean killedAfter(int steps, Consumer<FileOperations> work) {
    AtomicInteger taken = new AtomicInteger();
    try {
      work.accept(
          NativeFixture.guardedBy(
              () -> {
                if (taken.getAndIncrement() == steps) {
                  throw new InternalError("killed");
                }
                return true;
              }));
      return false;
    } catch (InternalError e) {
      return true;
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ARCHIVE, ARCHIVED, 9",
    "UNARCHIVE, ACTIVE, 9",
    "DELETE, ABSENT, 10",
    "RENAME, ACTIVE, 1"
  })
  void nothingIsLostAndARepeatFinishesTheJob(SessionVerb verb, Stored end, int stepsOfTheVerb)
      throws IOException {
    for (int steps = 0; steps <= stepsOfTheVerb; steps++) {
      NativeFixture fixture = new NativeFixture(folder.resolve("after-" + steps));
      SessionRef ref = fixture.createNamed("a", "old");
      SessionRef neighbour = fixture.createNamed("a.b", "neighbour");
      SessionMutation mutation = SessionMutation.builder(ref).title("new").build();
      try (SessionControl control = fixture.open()) {
        if (verb == SessionVerb.UNARCHIVE) {
          control.archive(ref);
        }
        List<String> texts = List.copyOf(fixture.contents(ref).values());
        String untouched = fixture.fingerprint(neighbour);

        boolean killed =
            killedAfter(
                steps,
                files -> {
                  try (SessionControl doomed = NativeFixture.open(fixture.root, files)) {
                    doomed.mutate(verb, mutation);
                  }
                });

        assertThat(killed).isEqualTo(steps < stepsOfTheVerb);
        if (killed) {
          assertThat(control.stream(SessionQuery.builder().state(SessionQuery.State.ALL).build()))
              .extracting(SessionRow::ref)
              .containsExactlyInAnyOrder(ref, neighbour);
          if (verb != SessionVerb.DELETE) {
            assertThat(fixture.contents(ref).values()).containsExactlyInAnyOrderElementsOf(texts);
            assertThat(fixture.store.load(ref)).isEqualTo(OLD);
          }
          assertThat(control.mutate(verb, mutation).changed()).isTrue();
        }
        assertThat(fixture.stored(ref)).isEqualTo(end);
        assertThat(fixture.fingerprint(neighbour)).isEqualTo(untouched);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aSaveLeavesTheOldTranscriptWhole(int steps) throws IOException {
    NativeFixture fixture = new NativeFixture(folder);
    SessionRef ref = fixture.createNamed("a", "old");
    NativeMessage message = NativeMessage.user("new");
    Transcripts.Content content =
        new Transcripts.Content("a", "new", null, List.of(message.toJson()));

    assertThat(
            killedAfter(
                steps,
                files ->
                    Transcripts.write(
                        new Layout(fixture.root),
                        files,
                        content,
                        Deadline.after(Duration.ofMinutes(1)))))
        .isTrue();

    assertThat(fixture.store.load(ref)).isEqualTo(OLD);
    assertThat(fixture.store.load(fixture.store.save("a", "new", List.of(message))))
        .containsExactly(message);
  }
}
