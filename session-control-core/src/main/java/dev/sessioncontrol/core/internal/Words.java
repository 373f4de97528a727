package dev.sessioncontrol.core.internal;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.SessionRef;
import java.util.List;

/** Pieces of messages, of bounded length. */
final class Words {
  private static final int MOST_NAMED = 5;

  private Words() {}

  static String ids(List<SessionRef> refs) {
    return refs.isEmpty() ? "none" : some(refs.stream().map(SessionRef::id).toList(), ", ");
  }

  static String some(List<String> items, String separator) {
    String named = items.stream().limit(MOST_NAMED).collect(joining(separator));
    return items.size() <= MOST_NAMED
        ? named
        : named + " and " + (items.size() - MOST_NAMED) + " more";
  }
}
