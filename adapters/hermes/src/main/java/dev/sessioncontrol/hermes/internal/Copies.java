package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.store.Leftovers;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.List;

/** Where Hermes repeats a conversation, out of reach of a delete and of a reset. */
final class Copies {
  private static final String SNAPSHOTS = "copies of its whole database";

  private Copies() {}

  static void name(
      Change<HermesHome> change, Conversation conversation, Snapshot.Builder snapshot) {
    HermesHome home = change.home();
    Leftovers leftovers = new Leftovers("Hermes", snapshot, change.batch());
    for (String log : List.of("agent.log", "agent.log.1", "agent.log.2", "agent.log.3")) {
      Path file = home.folder().resolve("logs").resolve(log);
      for (String id : conversation.ids()) {
        leftovers.ifLogs(file, "turn: session=", id, "the start of each prompt");
      }
    }
    if (conversation.first().source().equals("cli")) {
      leftovers.ifFilled(
          home.folder().resolve(".hermes_history"), "the prompts that were typed in a terminal");
    }
    leftovers.ifFilled(home.folder().resolve("state-snapshots"), SNAPSHOTS);
    StoreFiles.entries(home.folder()).stream()
        .filter(entry -> StoreFiles.name(entry).matches("state\\.db\\.malformed-backup-[\\d_]+"))
        .sorted()
        .forEach(backup -> leftovers.ifFilled(backup, SNAPSHOTS));
  }
}
