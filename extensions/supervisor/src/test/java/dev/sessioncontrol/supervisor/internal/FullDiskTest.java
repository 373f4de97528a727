package dev.sessioncontrol.supervisor.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.supervisor.Supervisor;
import dev.sessioncontrol.support.fixtures.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class FullDiskTest extends OnFakeMachine {
  static final class Lister {
    public static void main(String[] args) {
      try (Supervisor supervisor =
          Supervisor.builder(Map.of()).stateFolder(Path.of(args[0], "state")).build()) {
        System.out.println(supervisor.list());
      } catch (SessionControlException e) {
        System.out.println(e.getMessage());
      }
    }

    private Lister() {}
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it needs ulimit")
  void aTemporaryFolderWithNoRoomIsNamedWithNoStackTrace() throws IOException {
    String said = Jvm.output(Jvm.withSmallFilesOnly(Jvm.own().command(folder, Lister.class)));

    assertThat(said).hasLineCount(1).contains("registry.db", "temporary folder", "File too large");
  }

  @Test
  void aRegistryThatCannotGrowSaysThatTheDiskIsFull() {
    Database database = new Database(new SupervisorFolder(state), Duration.ofMinutes(1));

    SessionControlException error =
        failure(
            Reason.STORE_UNREADABLE,
            () ->
                database.run(
                    store -> {
                      store.number("PRAGMA max_page_count = 1");
                      store.execute("CREATE TABLE more AS SELECT zeroblob(100000)");
                    }));

    assertThat(error).hasMessageContaining("its disk is full").message().doesNotContain("SQLITE_");
  }
}
