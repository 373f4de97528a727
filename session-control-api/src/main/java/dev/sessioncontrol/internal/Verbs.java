package dev.sessioncontrol.internal;

import dev.sessioncontrol.SessionVerb;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** Which verbs came with which release. */
public final class Verbs {
  /** The verbs of 0.1.0: all that an adapter or a client of that release may be told of. */
  public static final Set<SessionVerb> FIRST =
      Collections.unmodifiableSet(EnumSet.range(SessionVerb.NEW, SessionVerb.RENAME));

  /** The verbs of 0.2.0. */
  public static final Set<SessionVerb> WITH_COPIES =
      Collections.unmodifiableSet(EnumSet.range(SessionVerb.NEW, SessionVerb.RESTORE));

  private Verbs() {}
}
