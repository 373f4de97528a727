package dev.sessioncontrol.core.internal.verbs;

import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Snapshot;
import java.nio.file.Path;
import java.util.Optional;

/**
 * New, with no session or surface: the id that the door returns reads back, as it was asked for.
 */
final class Create extends Goal {
  Create(SessionMutation mutation) {
    super(SessionVerb.NEW, mutation);
  }

  @Override
  public boolean creates() {
    return true;
  }

  @Override
  public Optional<String> flawOfCreated(Observation created, Snapshot after) {
    Optional<String> wanted = mutation().cwd().map(Path::toString);
    Optional<String> folder = created.row().cwd();
    if (wanted.isPresent() && folder.isPresent() && !folder.equals(wanted)) {
      return Optional.of(
          "in the folder " + Text.excerpt(folder.get()) + ", not in " + wanted.get());
    }
    return mutation()
        .title()
        .filter(title -> !title.equals(created.storedTitle()))
        .map(title -> "with another title");
  }
}
