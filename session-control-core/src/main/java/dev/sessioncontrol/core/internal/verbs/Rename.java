package dev.sessioncontrol.core.internal.verbs;

import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import java.util.Optional;

/** Rename: the stored title is the new one. */
final class Rename extends Goal {
  Rename(SessionMutation mutation) {
    super(SessionVerb.RENAME, mutation);
  }

  @Override
  public void checkArguments() {
    Checks.require(mutation().title().isPresent(), "title is missing or blank.");
  }

  @Override
  public boolean holdsAlready(Observation seen) {
    return mutation().title().equals(Optional.of(seen.storedTitle()));
  }

  @Override
  public String evidence(Observation seen) {
    return "the stored title is the new one";
  }

  /** A bystander's title is the door's doing only if it has become the new one. */
  @Override
  public boolean touched(Observation was, Observation now) {
    return !now.storedTitle().equals(was.storedTitle())
        && (was.role() != Role.BYSTANDER || holdsAlready(now));
  }

  @Override
  public boolean disturbsUse() {
    return false;
  }
}
