package dev.sessioncontrol.core.internal;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.BackupShelf;
import dev.sessioncontrol.internal.Sha256;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A conversation and all its children, each after its parent, as a backup is to hold them.
 *
 * @param stamp changes when any of them does
 * @param obstacles why a restore of it would be refused
 */
record Family(List<BackupShelf.Member> members, String stamp, List<String> obstacles) {
  /** Starts from a conversation, followed by any that must be there whatever the adapter says. */
  static Family of(StoreReader reader, List<SessionRef> required) {
    Map<SessionRef, Parts> found = new LinkedHashMap<>();
    for (SessionRef ref : required) {
      Deque<SessionRef> waiting = new ArrayDeque<>(List.of(ref));
      while (!waiting.isEmpty()) {
        SessionRef next = waiting.remove();
        if (!found.containsKey(next)) {
          // A store may still name a child that is gone.
          Optional<SessionRow> row =
              next.equals(ref) ? Optional.of(reader.require(ref)) : reader.find(next);
          row.map(reader::parts)
              .ifPresent(
                  parts -> {
                    found.put(next, parts);
                    waiting.addAll(parts.children());
                  });
        }
      }
    }
    return new Family(
        found.values().stream().map(parts -> parts.toMember(reader)).toList(),
        Sha256.of(found.values().stream().map(Parts::stamp).sorted().collect(joining("\n"))),
        found.values().stream().flatMap(parts -> parts.obstacles().stream()).distinct().toList());
  }

  List<SessionRow> rows() {
    return members.stream().map(BackupShelf.Member::row).toList();
  }

  List<String> notRestored() {
    return members.stream().flatMap(member -> member.notRestored().stream()).distinct().toList();
  }
}
