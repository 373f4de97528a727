package dev.sessioncontrol.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.SessionRef;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The suite is only worth running if a bad adapter fails it. */
class ContractCanFailTest {
  @TempDir Path folder;

  @Test
  void aChangeThatTheFixtureCannotSeeFails() {
    SessionControlContract contract =
        contractOn(
            new InMemoryFixture() {
              @Override
              public Stored stored(SessionRef ref) {
                return Stored.ACTIVE;
              }
            });

    assertThatThrownBy(contract::everyVerbChangesItsTargetAndNoNeighbour)
        .hasMessageContaining("after ARCHIVE");
  }

  @Test
  void aNeighbourThatGoesAlongFails() {
    SessionControlContract contract =
        contractOn(
            new InMemoryFixture() {
              private SessionRef previous;

              @Override
              public SessionRef create(String title) {
                previous =
                    harness.add(
                        harness
                            .store()
                            .newRow()
                            .title(title)
                            .parent(title.startsWith("newer") ? previous : null)
                            .build());
                return previous;
              }
            });

    assertThatThrownBy(contract::everyVerbChangesItsTargetAndNoNeighbour)
        .hasMessageContaining("neighbours after ARCHIVE");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aProcessThatIsLeftFails() throws IOException {
    ProcessBuilder sleep = new ProcessBuilder("/bin/sleep", "60");
    sleep.environment().clear();
    Process left = sleep.start();
    try {
      SessionControlContract contract =
          contractOn(
              new InMemoryFixture() {
                @Override
                public List<ProcessHandle> doorProcesses() {
                  return List.of(left.toHandle());
                }
              });

      assertThatThrownBy(contract::anUnknownIdIsNotFound)
          .hasMessageContaining("processes left behind");
    } finally {
      left.destroyForcibly();
    }
  }

  private SessionControlContract contractOn(HarnessFixture fixture) {
    SessionControlContract contract =
        new SessionControlContract() {
          @Override
          protected HarnessFixture newFixture(Path emptyFolder) {
            return fixture;
          }
        };
    contract.takeFolder(folder);
    return contract;
  }
}
