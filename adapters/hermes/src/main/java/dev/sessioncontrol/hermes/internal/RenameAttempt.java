package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.Proof;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.harness.Halfway;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Sets the title of a conversation's newest row, which is the one that Hermes shows. */
final class RenameAttempt implements Attempt {
  private final CliDoor door;
  private final String id;
  private final Command command;

  RenameAttempt(CliDoor door, String id, String title) {
    this.door = door;
    this.id = id;
    this.command = door.rename(id, Titles.check(title));
  }

  @Override
  public String lockKey() {
    return door.home().location();
  }

  @Override
  public List<Path> storePaths() {
    return List.of(door.home().database());
  }

  @Override
  public Optional<String> version(Deadline deadline) {
    return door.version(deadline);
  }

  @Override
  public String ran() {
    return door.narrate(command);
  }

  @Override
  public Snapshot before(Deadline deadline) {
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    try (DatabaseStore store = DatabaseStore.open(door.home(), deadline)) {
      Lineage lineage = new Lineage(store);
      lineage
          .target(id)
          .ifPresent(
              target -> snapshot.add(lineage.observe(Observation.Role.TARGET, target).build()));
    }
    return snapshot.build();
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    return door.open(command, Halfway.of(SessionVerb.RENAME, this, before), deadline);
  }

  /**
   * If Hermes has compressed the conversation meanwhile, the new title may not be the one shown.
   */
  @Override
  public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    return before(deadline);
  }
}
