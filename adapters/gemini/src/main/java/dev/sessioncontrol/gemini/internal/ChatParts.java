package dev.sessioncontrol.gemini.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.backup.FileParts;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The files that make up a conversation. In a backup each has its path below {@code tmp} for a
 * name, so the name starts with the project's folder.
 */
final class ChatParts {
  /** What a project's folder holds for all of its conversations, and so for no id. */
  private static final Set<String> SHARED =
      Set.of("chats", "logs", "tool-outputs", "checkpoints", "memory", "plans", "tasks", "tracker");

  private final GeminiHome home;
  private final GeminiStore store;
  private final PartCollector parts;

  ChatParts(GeminiHome home, GeminiStore store, PartCollector parts) {
    this.home = home;
    this.store = store;
    this.parts = parts;
  }

  /** Returns where in a project the log, the tool outputs and the plans of a conversation lie. */
  static List<String> besides(String id) {
    String log = "logs/session-" + id + ".jsonl";
    String outputs = "tool-outputs/session-" + id;
    return SHARED.contains(id.toLowerCase(Locale.ROOT))
        ? List.of(log, outputs)
        : List.of(log, outputs, id);
  }

  /** Returns whether {@link #collect} could have given this name to a part of the conversation. */
  static boolean isOwn(SessionRow row, String name) {
    String id = row.ref().id();
    String[] projectAndRest = name.split("/", 2);
    if (!GeminiHarness.isId(id) || projectAndRest.length < 2) {
      return false;
    }
    String path = projectAndRest[1];
    String stem =
        row.parent()
            .map(parent -> Pattern.quote(parent.id() + "/" + id))
            .orElse("session-([^/]*-)?" + Pattern.quote(ChatFile.shortId(id)));
    return path.matches("chats/" + stem + "\\.jsonl?")
        || path.equals(GeminiHome.MARKER)
        || path.startsWith("chats/" + id + "/")
        || besides(id).stream().anyMatch(place -> (path + "/").startsWith(place + "/"));
  }

  /** Names the parts in the order in which a restore is to put them back. */
  void collect(SessionRef ref) {
    List<Chat> copies = store.copies(ref.id());
    Chat current = store.current(copies).orElseThrow(() -> Refs.gone(ref));
    if (copies.stream().anyMatch(copy -> !copy.projectHash().equals(current.projectHash()))) {
      throw SessionControlException.of(
          Reason.BLOCKED,
          "Several projects have a conversation "
              + ref.id()
              + ", and a backup could not tell which one is meant. Copy the file yourself.");
    }
    for (Path project : copies.stream().map(copy -> copy.file().project()).distinct().toList()) {
      Path entry = home.entryOf(project);
      if (current.file().parent() == null) {
        add(entry.resolve(GeminiHome.MARKER));
      }
      besides(ref.id()).forEach(place -> add(entry.resolve(place)));
      addSubagents(entry, project, ref.id());
    }
    // The current copy leads, so that a restore that is cut short never shows an older one. A file
    // in which nothing was said stays out: Gemini CLI would remove the others along with it.
    copies.stream()
        .filter(copy -> store.title(copy).isPresent())
        .sorted(Chat.NEWEST_FIRST)
        .map(Chat::file)
        .forEach(
            file ->
                add(home.entryOf(file.project()).resolve(file.project().relativize(file.path()))));
  }

  /** What lies among the subagents and cannot be read as one is a part of their parent. */
  private void addSubagents(Path entry, Path project, String id) {
    Set<String> children = new HashSet<>();
    for (Chat child : store.subagents(project, id)) {
      parts.child(child.ref());
      children.add(child.file().name());
    }
    Path folder = entry.resolve("chats").resolve(id);
    for (Path other : StoreFiles.entries(folder).stream().sorted().toList()) {
      String name = StoreFiles.name(other);
      if (!children.contains(name)) {
        add(other);
        String stem = name.replaceFirst("\\.jsonl?$", "");
        if (GeminiHarness.isId(stem)
            && besides(stem).stream().map(entry::resolve).anyMatch(StoreFiles::exists)) {
          parts.notRestored(
              other + " cannot be read as a subagent, so its log and tool outputs are left out.");
        }
      }
    }
  }

  private void add(Path path) {
    FileParts.add(parts, home.store(), path);
  }
}
