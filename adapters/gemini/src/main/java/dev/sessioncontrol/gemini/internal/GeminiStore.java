package dev.sessioncontrol.gemini.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.store.FileMemo;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the conversations of one home. Made for one call, and not thread-safe. */
final class GeminiStore {
  /** What listings remember of files that have not changed. */
  record Memory(
      FileMemo<Optional<Chat>> chats,
      FileMemo<Optional<String>> titles,
      KeySnapshot<List<ChatFile>> keys) {
    Memory() {
      this(new FileMemo<>(), new FileMemo<>(), new KeySnapshot<>());
    }
  }

  private final GeminiHome home;
  private final Memory memory;
  private final Map<Path, Optional<String>> workingFolders = new HashMap<>();

  GeminiStore(GeminiHome home, Memory memory) {
    this.home = home;
    this.memory = memory;
  }

  Optional<Chat> current(String id, Deadline deadline) {
    return current(copies(id, deadline), deadline);
  }

  /** Returns the one of a conversation's files that Gemini CLI would show. */
  Optional<Chat> current(List<Chat> copies, Deadline deadline) {
    return copies.stream()
        .filter(chat -> !chat.isSubagent() || chat.file().parent() != null)
        .sorted(Chat.NEWEST_FIRST)
        .filter(chat -> title(chat, deadline).isPresent())
        .findFirst();
  }

  /** Returns the project's folder that a resume opens, and not one that an upgrade left behind. */
  Path projectInUse(SessionRef ref, Deadline deadline) {
    List<Chat> copies = copies(ref.id(), deadline);
    Chat current = current(copies, deadline).orElseThrow(() -> Refs.gone(ref));
    return copies.stream()
        .filter(copy -> copy.projectHash().equals(current.projectHash()))
        .map(copy -> copy.file().project())
        .filter(project -> !StoreFiles.name(project).equals(current.projectHash()))
        .findFirst()
        .orElse(current.file().project());
  }

  /** Reads every file of an id afresh. It is absent only if all that might hold it was read. */
  List<Chat> copies(String id, Deadline deadline) {
    List<Chat> copies = new ArrayList<>();
    List<SessionControlException> unread = new ArrayList<>();
    visit(
        home.projects(),
        true,
        file -> {
          if (file.isNamedFor(id)) {
            Chat.read(file).filter(chat -> chat.id().equals(id)).ifPresent(copies::add);
          }
        },
        unread::add,
        deadline);
    if (copies.isEmpty() && !unread.isEmpty()) {
      throw unread.get(0);
    }
    return copies;
  }

  void list(boolean subagents, @Nullable SortKey after, PageCollector page, Deadline deadline) {
    Consumer<SessionControlException> report = StoreErrors.problemsOf(page);
    Set<List<ChatFile>> offered = new HashSet<>();
    memory
        .keys()
        .fill(
            page,
            List.of(home.projects(), subagents),
            after,
            () -> keys(subagents, report, deadline),
            copies -> {
              if (offered.add(copies)) {
                StoreErrors.orReport(() -> offer(copies, page, deadline), report);
              }
            });
  }

  /** Returns what the files of some projects hold, as far as they can be read. */
  List<Chat> chats(
      Collection<Path> projects,
      boolean subagents,
      Consumer<SessionControlException> report,
      Deadline deadline) {
    List<Chat> chats = new ArrayList<>();
    visit(projects, subagents, file -> remembered(file).ifPresent(chats::add), report, deadline);
    return chats;
  }

  SessionRow row(Chat chat, Deadline deadline) {
    return chat.row()
        .title(title(chat, deadline).orElse(null))
        .cwd(workingFolder(chat).orElse(null))
        .build();
  }

  Optional<String> workingFolder(Chat chat) {
    return workingFolders.computeIfAbsent(chat.file().project(), home::workingFolder);
  }

  Optional<String> title(Chat chat, Deadline deadline) {
    return memory
        .titles()
        .get(chat.file().path(), chat.attributes(), file -> Title.read(file, deadline));
  }

  /** Any copy of a conversation may turn out to be the current one, so each has a key. */
  private List<KeySnapshot.Entry<List<ChatFile>>> keys(
      boolean subagents, Consumer<SessionControlException> report, Deadline deadline) {
    Map<String, List<ChatFile>> copiesById = new HashMap<>();
    List<KeySnapshot.Entry<List<ChatFile>>> keys = new ArrayList<>();
    for (Chat chat : chats(home.projects(), subagents, report, deadline)) {
      List<ChatFile> copies = copiesById.computeIfAbsent(chat.id(), id -> new ArrayList<>(1));
      copies.add(chat.file());
      keys.add(new KeySnapshot.Entry<>(SortKey.of(chat.row().build()), copies));
    }
    return keys;
  }

  private void offer(List<ChatFile> files, PageCollector page, Deadline deadline) {
    List<Chat> copies = files.stream().flatMap(file -> remembered(file).stream()).toList();
    current(copies, deadline).ifPresent(chat -> page.offer(row(chat, deadline)));
    if (copies.stream().map(Chat::projectHash).distinct().count() > 1) {
      page.problem(
          "Several projects have a conversation "
              + copies.get(0).id()
              + ". Only the newest is listed.");
    }
  }

  private Optional<Chat> remembered(ChatFile file) {
    Optional<Chat> chat =
        StoreFiles.stat(file.path())
            .flatMap(now -> memory.chats().get(file.path(), now, path -> Chat.read(file, now)));
    if (chat.isPresent() && !file.isNamedFor(chat.get().id())) {
      throw StoreErrors.unreadable(
          file.path(), "its name does not fit its id, " + chat.get().id(), null);
    }
    return chat;
  }

  private static void visit(
      Collection<Path> projects,
      boolean subagents,
      Consumer<ChatFile> visitor,
      Consumer<SessionControlException> report,
      Deadline deadline) {
    for (Path project : projects) {
      List<ChatFile> files = new ArrayList<>();
      StoreErrors.orReport(
          () -> {
            files.addAll(ChatFile.roots(project));
            files.addAll(subagents ? ChatFile.subagents(project) : List.of());
          },
          report);
      for (ChatFile file : files) {
        deadline.check("reading Gemini CLI's conversations");
        StoreErrors.orReport(() -> visitor.accept(file), report);
      }
    }
  }
}
