package dev.sessioncontrol.gemini.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.backup.FileRestore;
import dev.sessioncontrol.support.internal.backup.PutBack;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Puts a conversation's files back. Gemini CLI has no index, and its import gives a new id. */
final class GeminiRestore extends FileRestore<GeminiHome> {
  private final GeminiStore.Memory memory;
  private final SessionRow root;

  /** The projects' folders that the conversation was in, as the store names them. */
  private final List<Path> projects;

  GeminiRestore(Change<GeminiHome> change, BackupContents backup, GeminiStore.Memory memory) {
    super(change, backup, new PutBack(change.home().store(), backup, ChatParts::isOwn));
    this.memory = memory;
    this.root = backup.rows().get(0);
    this.projects =
        backup.rows().stream()
            .flatMap(row -> backup.parts(row.ref()).stream())
            .map(part -> home.store().resolve(part.name().split("/", 2)[0]))
            .distinct()
            .toList();
  }

  @Override
  protected Optional<Observation.Builder> look(SessionRow kept, Deadline deadline) {
    GeminiStore store = new GeminiStore(home, new GeminiStore.Memory(), deadline);
    Optional<Chat> found = store.current(store.copies(kept.ref().id()));
    if (kept.equals(root)) {
      found.ifPresentOrElse(this::checkHasNotMoved, this::checkProjectsAreAsTheyWere);
    }
    return found.map(chat -> store.observe(Observation.Role.TARGET, chat));
  }

  @Override
  protected void addNotices(Snapshot.Builder snapshot, Deadline deadline) {
    if (root.parent().isPresent()) {
      return;
    }
    StoreErrors.orReport(
        () ->
            root.cwd()
                .flatMap(folder -> Retention.of(new GeminiSettings(home, folder)))
                .map(rule -> rule.onRestoring(root, neighbours(deadline)))
                .ifPresent(message -> snapshot.notice(Notice.WILL_EXPIRE, message)),
        unread ->
            snapshot.notice(
                Notice.WILL_EXPIRE,
                "Gemini CLI may remove it again, by settings that could not be read. "
                    + unread.getMessage()));
  }

  private List<Chat> neighbours(Deadline deadline) {
    return new GeminiStore(home, memory, deadline)
        .listed(projects.stream().map(Folders::real).toList());
  }

  /** The backup's files would make two conversations of one id. */
  private void checkHasNotMoved(Chat chat) {
    if (projects.stream().map(Folders::real).noneMatch(chat.file().project()::equals)) {
      throw Refs.blockedBy(
          chat.ref(),
          Reason.BLOCKED,
          "The id is in use in another project, by " + chat.file().path() + ".");
    }
  }

  /**
   * Gemini CLI names a project's folder by the last word of its path and a number, so in another
   * home the name may be another's. It would then show the conversation there, or nowhere.
   */
  private void checkProjectsAreAsTheyWere() {
    String folder = root.cwd().orElse(null);
    if (folder == null) {
      return;
    }
    for (Path project : projects) {
      Optional<String> owner = home.workingFolder(project).filter(now -> !now.equals(folder));
      if (owner.isPresent()) {
        throw misplaced("%s now belongs to %s, not to %s".formatted(project, owner.get(), folder));
      }
    }
    Optional<Path> now = home.projectOf(folder);
    if (now.isPresent() && projects.stream().noneMatch(ChatFile::isFolder)) {
      throw misplaced(
          "Gemini CLI now keeps the conversations of %s in %s, and would not find one in %s"
              .formatted(folder, now.get(), projects.get(0)));
    }
  }

  private static SessionControlException misplaced(String why) {
    return SessionControlException.of(
        Reason.BLOCKED,
        why + ". Unzip the backup, and give its session file to `gemini --session-file`.");
  }
}
