package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.SessionRef;
import java.util.List;
import java.util.Optional;

/** One look at the sessions of a profile: in its database, or through a dashboard. */
interface SessionStore {
  SessionRef ref(String id);

  /** Returns the row with exactly this id. */
  Optional<Segment> segment(String id);

  List<Segment> childrenOf(Segment parent);

  Optional<String> firstPrompt(Segment segment);

  Activity activity(Segment segment);
}
