package dev.sessioncontrol.core.internal;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Observation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds what has happened to the conversations of a plan since it was made. Pure. */
final class UseSincePlan {
  private final Map<SessionRef, SessionRow> rows = new HashMap<>();
  private final Set<String> marks;

  UseSincePlan(SessionPlan plan) {
    Stream.concat(plan.row().stream(), plan.affected().stream())
        .forEach(row -> rows.put(row.ref(), row));
    this.marks =
        plan.useMark().isEmpty() ? Set.of() : Set.copyOf(List.of(plan.useMark().split(" ", -1)));
  }

  /** Returns the text that a plan carries of these conversations' marks. */
  static String mark(Stream<Observation> planned) {
    return planned
        .filter(seen -> !seen.useMark().isEmpty())
        .map(UseSincePlan::word)
        .collect(joining(" "));
  }

  boolean wasPinned(Observation now) {
    SessionRow was = rows.get(now.ref());
    return was != null && now.row().pinned().orElse(false) && !was.pinned().orElse(false);
  }

  /**
   * Bringing it back from the archive counts as use. A plan that has been through a 0.1.0 client
   * has lost its marks, and only its rows tell.
   */
  boolean wasUsed(Observation now) {
    SessionRow was = rows.get(now.ref());
    return was != null
        && (now.row().updatedAt().isAfter(was.updatedAt())
            || (was.archived() && !now.row().archived())
            || !now.row().sizeBytes().equals(was.sizeBytes())
            || !(marks.isEmpty() || now.useMark().isEmpty() || marks.contains(word(now))));
  }

  private static String word(Observation seen) {
    return Long.toHexString(CursorText.checksum(seen.ref() + "\0" + seen.useMark()));
  }
}
