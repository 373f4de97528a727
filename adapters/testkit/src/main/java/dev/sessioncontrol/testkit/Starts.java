package dev.sessioncontrol.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Holds an agent that is started on a new conversation to the store that is read. */
final class Starts {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private Starts() {}

  static void assertIsListed(Trial trial) throws Exception {
    Optional<Path> folder = trial.fixture().folderForAgent();
    if (folder.isEmpty()) {
      return;
    }
    SessionControl control = trial.control();
    SessionRef neighbour = trial.fixture().create("neighbour");
    HarnessId harness = neighbour.harness();
    List<String> untouched = trial.fingerprints(neighbour);
    Trial.assertFails(
        Reason.BAD_ARGUMENT, () -> control.start(harness, folder.get().resolve("gone")));

    LiveConnection connection = control.start(harness, folder.get());
    try (connection) {
      connection.send("hello", PATIENCE);
    }

    assertThrows(IOException.class, () -> connection.send("late", PATIENCE), "once it is closed");
    assertEquals(
        List.of(connection.ref()),
        control.stream(trial.query().cwd(folder.get()).build())
            .map(SessionRow::ref)
            .filter(ref -> !ref.equals(neighbour))
            .toList(),
        "the conversation is listed under the connection's reference, and no other is made");
    assertEquals(untouched, trial.fingerprints(neighbour));
  }
}
