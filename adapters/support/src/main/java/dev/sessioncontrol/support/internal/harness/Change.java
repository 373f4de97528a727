package dev.sessioncontrol.support.internal.harness;

import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Batch;

/**
 * One change that core has asked an adapter for.
 *
 * @param door the one to act on; the adapter may decline it, and never takes another
 */
public record Change<H extends Home>(
    SessionVerb verb,
    SessionDoor door,
    SessionMutation mutation,
    Batch batch,
    H home,
    HarnessProgram program) {

  /** Returns the id of the conversation that the mutation names. */
  public String id() {
    return mutation.session().orElseThrow();
  }

  /** Returns the same change in another home, for a harness whose home depends on the door. */
  public <O extends Home> Change<O> in(O other) {
    return new Change<>(verb, door, mutation, batch, other, program);
  }

  /** Returns the title that a rename sets. */
  public String title() {
    return mutation.title().orElseThrow();
  }
}
