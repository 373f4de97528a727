package dev.sessioncontrol.core.internal.verbs;

import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;

/** Delete: nothing is left of this incarnation of the conversation. */
final class Delete extends Goal {
  Delete(SessionMutation mutation) {
    super(SessionVerb.DELETE, mutation);
  }

  @Override
  public boolean reached(Observation was, Snapshot after, Receipt receipt) {
    return survivor(was, after).isEmpty();
  }

  @Override
  public String evidence(Observation seen) {
    return String.join(", ", parts(seen)) + " gone";
  }

  @Override
  public boolean removes() {
    return true;
  }

  @Override
  public boolean discards() {
    return true;
  }
}
