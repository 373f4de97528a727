package dev.sessioncontrol.gemini.internal;

import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A file that its name and place mark as a conversation's.
 *
 * @param project the project's folder in the store
 * @param parent the conversation that ran this one as a subagent
 */
record ChatFile(Path path, Path project, @Nullable String parent) {
  /** Gemini CLI puts this many characters of an id in a file's name, and goes by no more. */
  static final int SHORT_ID = 8;

  /** Visits the files of a project's conversations, in no order. */
  static void forEach(Path project, boolean subagents, Consumer<ChatFile> visitor) {
    StoreFiles.forEachEntry(
        project.resolve("chats"),
        entry -> {
          if (isRoot(entry)) {
            visitor.accept(new ChatFile(entry, project, null));
          } else if (subagents && GeminiHarness.isId(StoreFiles.name(entry)) && isFolder(entry)) {
            subagents(project, StoreFiles.name(entry)).forEach(visitor);
          }
        });
  }

  /** Returns the files of a project's own conversations. */
  static List<ChatFile> roots(Path project) {
    return in(project.resolve("chats"), ChatFile::isRoot, project, null);
  }

  static List<ChatFile> subagents(Path project, String parent) {
    return in(project.resolve("chats").resolve(parent), ChatFile::isChat, project, parent);
  }

  /** A link that leads nowhere is no folder, while an entry that cannot be seen is an error. */
  static boolean isFolder(Path entry) {
    return StoreFiles.exists(entry) && Files.isDirectory(entry);
  }

  static String shortId(String id) {
    return id.substring(0, Math.min(SHORT_ID, id.length()));
  }

  static boolean isLegacy(Path path) {
    return StoreFiles.name(path).endsWith(".json");
  }

  String name() {
    return StoreFiles.name(path);
  }

  /** Returns whether this is a name that Gemini CLI gives to the file of that id. */
  boolean isNamedFor(String id) {
    String stem = name().substring(0, name().lastIndexOf('.'));
    return parent == null ? stem.endsWith("-" + shortId(id)) : stem.equals(id);
  }

  private static boolean isRoot(Path path) {
    return StoreFiles.name(path).startsWith("session-") && isChat(path);
  }

  private static boolean isChat(Path path) {
    return isLegacy(path) || StoreFiles.name(path).endsWith(".jsonl");
  }

  private static List<ChatFile> in(
      Path folder, Predicate<Path> isWanted, Path project, @Nullable String parent) {
    return StoreFiles.entries(folder, isWanted).stream()
        .sorted()
        .map(path -> new ChatFile(path, project, parent))
        .toList();
  }
}
