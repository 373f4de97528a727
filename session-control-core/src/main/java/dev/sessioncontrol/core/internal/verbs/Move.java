package dev.sessioncontrol.core.internal.verbs;

import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;

/** Archive and unarchive: all parts of the conversation are still there, on the wanted side. */
final class Move extends Goal {
  Move(SessionVerb verb, SessionMutation mutation) {
    super(verb, mutation);
  }

  @Override
  public boolean holdsAlready(Observation seen) {
    Trace.Place wanted = Trace.Place.of(verb() == SessionVerb.ARCHIVE);
    return seen.traces().stream().allMatch(trace -> trace.place() == wanted);
  }

  @Override
  public boolean reached(Observation was, Snapshot after, Receipt receipt) {
    return survivor(was, after)
        .filter(now -> holdsAlready(now) && parts(now).containsAll(parts(was)))
        .isPresent();
  }
}
