package dev.sessioncontrol.core;

import static dev.sessioncontrol.core.FakeHarness.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A conversation is missing from a store that has gone too, and that is no delete. */
class LostStoreTest {
  private final FakeHarness harness = new FakeHarness(HarnessId.HERMES);
  private final SessionRef ref = harness.add("a");
  @AutoClose private final SessionControl control = FakeHarness.builder(harness).build();
  private Path database;

  @BeforeEach
  void createStore(@TempDir Path home) throws IOException {
    database = Files.writeString(home.resolve("state.db"), "history");
    harness.storePaths = List.of(database, home.resolve("never there"));
  }

  private void doorAlso(Callable<?> step) {
    harness.door =
        (work, deadline) -> {
          assertDoesNotThrow(step::call);
          return work.get();
        };
  }

  private String notVerified() {
    return failure(Reason.NOT_VERIFIED, Effect.PARTIAL, () -> control.delete(ref)).getMessage();
  }

  @Test
  void aStoreThatWasMovedAsideProvesNothing() {
    doorAlso(() -> Files.move(database, database.resolveSibling("aside")));

    assertThat(notVerified()).contains(database + " is gone");
  }

  @Test
  @DisabledOnOs(
      value = OS.WINDOWS,
      disabledReason = "the JDK gives a file no key there, and Wine no time of birth")
  void aStoreThatWasStartedAfreshProvesNothing() {
    doorAlso(
        () ->
            Files.move(database, database.resolveSibling("aside"))
                .resolveSibling("state.db")
                .toFile()
                .createNewFile());

    assertThat(notVerified()).contains(database + " has been replaced");
  }

  @Test
  void aStoreThatIsGoneIsNamedEvenIfReadingBackFails() {
    doorAlso(
        () -> {
          harness.onRead =
              () -> {
                throw SessionControlException.of(Reason.STORE_UNREADABLE, "No table.");
              };
          return Files.deleteIfExists(database);
        });

    assertThat(notVerified()).contains(database + " is gone");
  }

  @Test
  void aStoreThatWasOnlyWrittenToIsTheSame() {
    doorAlso(() -> Files.writeString(database, "less"));

    assertThat(control.delete(ref).deleted()).isTrue();
  }
}
