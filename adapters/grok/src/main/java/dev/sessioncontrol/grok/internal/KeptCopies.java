package dev.sessioncontrol.grok.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.store.Leftovers;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What outlives Grok's delete of a session. */
final class KeptCopies {
  private KeptCopies() {}

  static void name(
      GrokHome home, SummaryFile session, Snapshot.Builder snapshot, Deadline deadline) {
    String id = session.row().ref().id();
    Leftovers leftovers = new Leftovers(GrokHarness.NAME, snapshot);
    leftovers.ifMentions(
        session.folder().resolveSibling("prompt_history.jsonl"), id, "the prompts that were typed");
    leftovers.ifFilled(
        home.store().resolve("session_search.sqlite"), "traces of what it indexed for searching");
    leftovers.ifMentions(DashboardPins.database(home), id, "its title");
    for (Path folder : subagents(home, session.folder(), deadline)) {
      leftovers.ifFilled(folder, "a subagent's session");
    }
  }

  private static Set<Path> subagents(GrokHome home, Path session, Deadline deadline) {
    Set<Path> found = new LinkedHashSet<>();
    Deque<Path> parents = new ArrayDeque<>(List.of(session));
    while (!parents.isEmpty()) {
      GrokStore.subagentsOf(parents.remove()).stream()
          .flatMap(child -> SummaryFile.LAYOUT.foldersOf(home.store(), child, deadline).stream())
          .filter(found::add)
          .forEach(parents::add);
    }
    return found;
  }
}
