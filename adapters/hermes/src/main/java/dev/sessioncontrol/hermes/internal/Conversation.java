package dev.sessioncontrol.hermes.internal;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sessioncontrol.support.internal.Json;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What Hermes lists as one entry.
 *
 * @param segments oldest first; never empty
 */
record Conversation(List<Segment> segments) {
  Segment first() {
    return segments.get(0);
  }

  Segment newest() {
    return segments.get(segments.size() - 1);
  }

  /** Returns the id that Hermes lists it under. */
  String id() {
    return newest().id();
  }

  List<String> ids() {
    return segments.stream().map(Segment::id).toList();
  }

  String idsAsJson() {
    ArrayNode array = Json.object().arrayNode();
    ids().forEach(array::add);
    return Json.write(array);
  }

  /** Returns the last branch that was recorded. Only Hermes's TUI and desktop app record one. */
  Optional<String> gitBranch() {
    return segments.stream()
        .map(Segment::gitBranch)
        .filter(Objects::nonNull)
        .reduce((earlier, later) -> later);
  }

  /** Returns the last folder that was recorded. A continuation may have none of its own. */
  Optional<String> cwd() {
    return segments.stream()
        .flatMap(segment -> Stream.of(segment.origin().cwd(), segment.cwd()))
        .filter(Objects::nonNull)
        .reduce((earlier, later) -> later);
  }
}
