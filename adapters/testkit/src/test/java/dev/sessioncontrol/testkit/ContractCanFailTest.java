package dev.sessioncontrol.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import dev.sessioncontrol.testkit.fixtures.FakeProgram;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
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
  void aProcessThatIsLeftFails(@TempDir Path bin) throws IOException, InterruptedException {
    FakeProgram program =
        new FakeProgram(
            bin.resolve("door"),
            "",
            run -> {
              run.print("ready");
              run.hang();
            });
    ProcessBuilder hanging = new ProcessBuilder(program.path().toString());
    hanging.environment().clear();
    Process left = hanging.start();
    try {
      assertThat(left.inputReader(UTF_8).readLine()).isEqualTo("ready");
      SessionControlContract contract =
          contractOn(
              new InMemoryFixture() {
                @Override
                public List<ProcessHandle> doorProcesses() {
                  return program.processes();
                }
              });

      assertThatThrownBy(contract::anUnknownIdIsNotFound)
          .hasMessageContaining("processes left behind");
    } finally {
      program.processes().forEach(ProcessHandle::destroyForcibly);
      left.destroyForcibly().waitFor();
      program.close();
    }
  }

  @Test
  void aTurnThatTheAdapterDoesNotShowFails() {
    SafetyContract contract =
        contractOn(
            new InMemoryFixture() {
              @Override
              public void addTurn(SessionRef ref, String prompt, String answer) {}
            });

    assertThatThrownBy(contract::aConversationThatWasUsedSinceItsPlanIsSpared)
        .hasMessageContaining("nothing was thrown");
    assertThatThrownBy(contract::aResetClearsItsTargetAloneAndOnlyAsPlanned)
        .hasMessageContaining("nothing was thrown");
    assertThatThrownBy(contract::aTranscriptGivesWhatWasSaidNewestFirstOnPagesOfAnySize)
        .hasMessageContaining("but was: <[]>");
  }

  @Test
  void anAdapterThatMissesWhatIsDoneBehindItsBackFails() {
    SafetyContract contract =
        contractOn(
            new InMemoryFixture() {
              @Override
              public void pin(SessionRef ref) {}

              @Override
              public void startUsing(SessionRef ref) {}

              @Override
              public boolean moveStoreAside() {
                return true;
              }

              @Override
              public boolean upgradeStore() {
                return true;
              }
            });

    assertThatThrownBy(contract::aConversationThatWasPinnedSinceItsPlanIsSpared)
        .hasMessageContaining("Optional[false]");
    assertThatThrownBy(contract::aConversationInUseIsNeverTakenForIdle)
        .hasMessageContaining("says UNKNOWN");
    assertThatThrownBy(contract::aDoorThatTakesTheWholeStoreProvesNothing)
        .hasMessageContaining("Attempt.storePaths");
    assertThatThrownBy(contract::aLaterGenerationOfTheStoreIsAProblemAndIsNotChanged)
        .hasMessageContaining("are stale");
  }

  @Test
  void aDoorThatWasTooSlowToLoseItsReplyGetsMoreTimeOnANewFixture() throws Exception {
    AtomicInteger tries = new AtomicInteger();
    Rounds slowAtFirst =
        new Rounds(
            folder,
            unused ->
                new InMemoryFixture() {
                  @Override
                  public void misbehave(DoorFault fault) {
                    super.misbehave(tries.incrementAndGet() == 1 ? DoorFault.HANGS : fault);
                  }
                });

    Misbehaviour.tryOut(slowAtFirst, DoorFault.LOSES_REPLY);

    assertThat(tries).hasValueGreaterThan(1);
  }

  @Test
  void aLostReplyWithNoWarningFails() {
    Rounds answering =
        new Rounds(
            folder,
            unused ->
                new InMemoryFixture() {
                  @Override
                  public void misbehave(DoorFault fault) {}
                });

    assertThatThrownBy(() -> Misbehaviour.tryOut(answering, DoorFault.LOSES_REPLY))
        .hasMessageContaining("warns of the lost reply");
  }

  private SafetyContract contractOn(SafetyFixture fixture) {
    SafetyContract contract =
        new SafetyContract() {
          @Override
          protected SafetyFixture newFixture(Path emptyFolder) {
            return fixture;
          }
        };
    contract.takeFolder(folder);
    return contract;
  }
}
