package dev.sessioncontrol.opencode.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.opencodeclient.internal.Product;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.fixtures.Sql;
import dev.sessioncontrol.support.internal.store.KeptDatabases;
import dev.sessioncontrol.support.internal.store.TableListing;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LastTurnTest {
  private final Path file;
  private int messages;

  LastTurnTest(@TempDir Path folder) {
    file = folder.resolve("opencode.db");
    Sql.run(file, "CREATE TABLE session (id)");
    Sql.run(file, "CREATE TABLE session_input (id, session_id, promoted_seq, time_created)");
    Sql.run(file, "CREATE TABLE session_message (id, session_id, type, time_created, data)");
  }

  private boolean isOpen() {
    HarnessContext context = HarnessContext.builder(HarnessId.OPENCODE).build();
    return new DatabaseStore(
            file,
            new OpenCodeFiles(Product.OPENCODE, context),
            new ChildProcesses(),
            new TableListing(),
            new KeptDatabases())
        .lastTurn("ses_1", Deadline.after(Duration.ofMinutes(1)))
        .isOpen();
  }

  private boolean isOpenAfter(String type, String data) {
    messages++;
    Sql.run(
        file,
        "INSERT INTO session_message VALUES (?, 'ses_1', ?, ?, ?)",
        "msg_" + messages,
        type,
        messages,
        data.replace('\'', '"'));
    return isOpen();
  }

  @Test
  void aTurnOfTheSecondEngineIsOpenFromItsPromptToItsLastStep() {
    assertThat(isOpenAfter("model-switched", "{}")).isFalse();
    Sql.run(file, "INSERT INTO session_input VALUES ('msg_2', 'ses_1', NULL, 2)");
    assertThat(isOpen()).isTrue();
    Sql.run(file, "UPDATE session_input SET promoted_seq = 2");
    assertThat(isOpenAfter("user", "{}")).isTrue();
    assertThat(isOpenAfter("system", "{}")).isTrue();
    assertThat(isOpenAfter("assistant", "{'time':{'completed':1},'finish':'tool-calls'}")).isTrue();
    assertThat(isOpenAfter("assistant", "{'time':{'completed':1},'finish':'stop'}")).isFalse();
  }
}
