package dev.sessioncontrol.hermes.internal;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What deleting one conversation touches.
 *
 * @param doomed the target, and then the subagents that go along, nearest first
 * @param children stay, and lose the link to their parent
 * @param lookalikes stay, unless a row goes early and Hermes takes its id for a prefix of theirs
 */
record Deletion(
    List<Conversation> doomed, List<Conversation> children, List<Conversation> lookalikes) {

  /** Which subagents name each row as their origin. Hermes goes by that too, not only by parent. */
  record Delegations(Map<String, List<String>> byOrigin) {
    static Delegations of(DatabaseStore store) {
      return new Delegations(
          store.subagents().stream()
              .collect(
                  Collectors.groupingBy(
                      subagent -> requireNonNull(subagent.origin().delegatedBy()),
                      Collectors.mapping(Segment::id, Collectors.toList()))));
    }

    Stream<Segment> startedBy(Segment origin, DatabaseStore store) {
      return byOrigin.getOrDefault(origin.id(), List.of()).stream()
          .flatMap(id -> store.segment(id).stream());
    }
  }

  static Deletion of(Conversation target, DatabaseStore store, Delegations delegations) {
    List<Conversation> doomed = new ArrayList<>(List.of(target));
    Set<Conversation> children = new LinkedHashSet<>();
    Set<Conversation> lookalikes = new LinkedHashSet<>();
    for (int i = 0; i < doomed.size(); i++) {
      for (Segment segment : doomed.get(i).segments()) {
        List<Segment> below =
            Stream.concat(store.childrenOf(segment).stream(), delegations.startedBy(segment, store))
                .toList();
        for (Segment child : below) {
          Conversation conversation = store.containing(child);
          if (!child.isSubagent()) {
            children.add(conversation);
          } else if (!doomed.contains(conversation)) {
            doomed.add(conversation);
          }
        }
        store.lookalikesOf(segment).forEach(other -> lookalikes.add(store.containing(other)));
      }
    }
    doomed.forEach(children::remove);
    doomed.forEach(lookalikes::remove);
    return new Deletion(List.copyOf(doomed), List.copyOf(children), List.copyOf(lookalikes));
  }

  List<Conversation> subagents() {
    return doomed.subList(1, doomed.size());
  }

  /**
   * Returns the rows to name to Hermes, which deletes one at a time, with its subagents' first
   * rows. After any step the rest still hangs on the target's id, so a second delete finishes it.
   */
  List<String> steps() {
    Deque<String> steps = new ArrayDeque<>(doomed.get(0).ids());
    subagents().forEach(subagent -> subagent.ids().stream().skip(1).forEach(steps::addFirst));
    return List.copyOf(steps);
  }
}
