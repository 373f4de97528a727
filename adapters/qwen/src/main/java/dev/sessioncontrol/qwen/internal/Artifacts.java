package dev.sessioncontrol.qwen.internal;

import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.support.internal.backup.FileParts;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The saved versions of the pages that a conversation published. Each has a marker for every
 * conversation that shares it, and goes when the last of those is deleted.
 */
final class Artifacts {
  private static final String SNAPSHOTS = "artifacts/snapshots";

  private Artifacts() {}

  /** Returns each page that a conversation has a marker for, and those markers. */
  static List<Path> filesOf(QwenHome home, Chat chat) {
    Path snapshots = home.runtime().resolve(SNAPSHOTS);
    if (!StoreFiles.exists(snapshots) || !namesAny(chat)) {
      return List.of();
    }
    List<Path> files = new ArrayList<>();
    for (Path folder : StoreFiles.folderNames(snapshots).map(snapshots::resolve).toList()) {
      List<Path> markers =
          StoreFiles.entries(folder.resolve("references")).stream()
              .filter(file -> isOwn(chat.id(), FileParts.name(home.runtime(), file)))
              .sorted()
              .toList();
      if (!markers.isEmpty()) {
        files.add(folder.resolve("index.html"));
        files.addAll(markers);
      }
    }
    return files;
  }

  /** Returns whether a name in a backup is a page's, or that of a marker of this conversation. */
  static boolean isOwn(String id, String name) {
    return name.matches(
        SNAPSHOTS
            + "/[0-9a-f-]{36}/(index\\.html|references/"
            + Sha256.of(id)
            + "(-[0-9a-f]{64})?)");
  }

  /** A delete removes only those that the file names, so most backups need not look at any. */
  private static boolean namesAny(Chat chat) {
    return JsonLines.read(
        chat.file(),
        lines -> lines.contains(new JsonLines.Line(0, lines.size()), "web_preview_snapshot"));
  }
}
