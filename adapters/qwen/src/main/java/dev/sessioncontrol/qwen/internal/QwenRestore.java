package dev.sessioncontrol.qwen.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.backup.FileParts;
import dev.sessioncontrol.support.internal.backup.FileRestore;
import dev.sessioncontrol.support.internal.backup.PutBack;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Names a conversation's files for a backup, and puts them back. Qwen Code has no index. */
final class QwenRestore extends FileRestore<QwenHome> {
  QwenRestore(Change<QwenHome> change, BackupContents backup) {
    super(change, backup, new PutBack(change.home().runtime(), backup, QwenRestore::isOwn));
  }

  /** Its own file comes last, since with that it is back. */
  static void addParts(QwenHome home, Chat chat, PartCollector parts) {
    Path history = home.fileHistory(chat.id());
    if (home.folder().equals(home.runtime())) {
      FileParts.add(parts, home.runtime(), history);
    } else if (StoreFiles.exists(history)) {
      parts.notRestored(
          "The earlier versions of files in "
              + history
              + " lie outside the store, and are not in the backup.");
    }
    FileParts.add(parts, home.runtime(), chat.subagents());
    Artifacts.filesOf(home, chat).forEach(file -> FileParts.add(parts, home.runtime(), file));
    chat.sideFiles().forEach(file -> FileParts.add(parts, home.runtime(), file));
    FileParts.add(parts, home.runtime(), chat.file());
    if (Chats.row(chat).pinned().orElse(false)) {
      parts.notRestored("Its pin does not come back after a delete.");
    }
  }

  /** Its subagents' files stay when it is archived, which would look like half a restore. */
  @Override
  protected Optional<Observation.Builder> look(SessionRow kept, Deadline deadline) {
    Optional<Chat> found = Chats.toChange(home, kept.ref().id(), deadline);
    List<Path> own = files.files(kept.ref());
    if (found.isPresent()
        && !own.contains(found.get().file())
        && own.stream().anyMatch(StoreFiles::exists)) {
      throw Refs.blockedBy(
          kept.ref(),
          Reason.BLOCKED,
          "It is still there, and has moved to " + found.get().file() + " since the backup.");
    }
    return found.map(Chats::observe);
  }

  private static boolean isOwn(SessionRow row, String name) {
    String id = Pattern.quote(row.ref().id());
    String inChats = name.replaceFirst("^projects/[\\w-]+/chats/(archive/)?" + id, "");
    return (!inChats.equals(name)
            && (inChats.equals(Chat.EXTENSION) || Chat.SIDE_FILES.contains(inChats)))
        || Artifacts.isOwn(row.ref().id(), name)
        || name.matches(
            "(file-history|projects/[\\w-]+/subagents)/" + id + "(/(?!\\.\\.(/|$))[^/\\\\]+)+");
  }
}
