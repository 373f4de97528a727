package dev.sessioncontrol.cli;

import static java.util.Comparator.comparingInt;

import dev.sessioncontrol.Pruning;
import dev.sessioncontrol.SessionRef;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts what is said of many conversations, so that each thing is said once. */
final class Tally {
  private static final class Group {
    final String text;
    int count;

    Group(String text) {
      this.text = text;
    }
  }

  private final Map<String, Group> groups = new LinkedHashMap<>();

  static Tally of(List<Pruning.Skip> skips) {
    Tally tally = new Tally();
    for (Pruning.Skip skip : skips) {
      switch (skip.code()) {
        case "pinned" -> tally.add("pinned (--include-pinned takes them)");
        case "in_use" -> tally.add("in use");
        case "used" -> tally.add("just used or changed");
        case "blocked" -> tally.add("needed by a conversation that stays");
        case "takes_along" -> tally.add("would take a newer or pinned conversation along");
        default -> tally.add(skip.row().ref(), skip.message());
      }
    }
    return tally;
  }

  /** Messages of one harness are the same if they differ only in ids, counts and the like. */
  void add(SessionRef about, String message) {
    String harness = about.harness().value();
    String text = message.replace(about.id(), "ID");
    add(
        harness + text.replaceAll("\\S*\\d\\S*", ""),
        (message.contains(harness) ? "" : harness + ": ") + Flags.inPlaceOfSettings(message));
  }

  private void add(String text) {
    add(text, text);
  }

  private void add(String key, String text) {
    groups.computeIfAbsent(key, unused -> new Group(text)).count++;
  }

  /** Returns each count with the first message of its group, the most frequent first. */
  List<String> entries() {
    return groups.values().stream()
        .sorted(comparingInt(group -> -group.count))
        .map(group -> group.count + " x " + group.text)
        .toList();
  }
}
