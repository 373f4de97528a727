package dev.sessioncontrol.gemini.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.store.FileMemo;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.KeyWindow;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads the conversations of one home. Made for one call, and not thread-safe. */
final class GeminiStore {
  /** What listings remember of files that have not changed. */
  static final class Memory {
    private final FileMemo<Optional<Chat>> chats = new FileMemo<>();
    private final FileMemo<Optional<String>> titles = new FileMemo<>();
    private final FileMemo<AtomicReference<SoftReference<Outline>>> outlines = new FileMemo<>();
    private final KeySnapshot<ChatFile> keys = new KeySnapshot<>();
  }

  private final GeminiHome home;
  private final Memory memory;
  private final Deadline deadline;
  private final Map<Path, Optional<String>> workingFolders = new HashMap<>();

  GeminiStore(GeminiHome home, Memory memory, Deadline deadline) {
    this.home = home;
    this.memory = memory;
    this.deadline = deadline;
  }

  ConversationReader open(Chat chat) {
    Path file = chat.file().path();
    return GeminiTranscript.open(
        file,
        memory.outlines.get(
            file, chat.attributes(), same -> new AtomicReference<>(new SoftReference<>(null))));
  }

  /** Does not read again a file that is unchanged, so it serves no proof. */
  Optional<Chat> current(String id) {
    return current(copies(id, this::unlessUnchanged));
  }

  /** Returns the one of a conversation's files that Gemini CLI would show. */
  Optional<Chat> current(List<Chat> copies) {
    return copies.stream()
        .filter(chat -> !chat.isSubagent() || chat.file().parent() != null)
        .sorted(Chat.NEWEST_FIRST)
        .filter(chat -> title(chat).isPresent())
        .findFirst();
  }

  /** Returns the project's folder that a resume opens, and not one that an upgrade left behind. */
  Path projectInUse(SessionRef ref) {
    List<Chat> copies = copies(ref.id());
    Chat current = current(copies).orElseThrow(() -> Refs.gone(ref));
    return copies.stream()
        .filter(copy -> copy.projectHash().equals(current.projectHash()))
        .map(copy -> copy.file().project())
        .filter(project -> !StoreFiles.name(project).equals(current.projectHash()))
        .findFirst()
        .orElse(current.file().project());
  }

  /** Reads every file of an id afresh. It is absent only if all that might hold it was read. */
  List<Chat> copies(String id) {
    return copies(id, Chat::read);
  }

  private List<Chat> copies(String id, Function<ChatFile, Optional<Chat>> reader) {
    Function<ChatFile, Optional<Chat>> ofId =
        file ->
            file.isNamedFor(id)
                ? reader.apply(file).filter(chat -> chat.id().equals(id))
                : Optional.empty();
    return StoreErrors.search(doubt -> read(home.projects(), true, ofId, doubt));
  }

  void list(PageRequest request) {
    boolean subagents = request.query().children();
    Set<SessionRef> offered = new HashSet<>();
    memory.keys.fill(
        request,
        List.of(home.projects(), subagents),
        // Any copy of a conversation may turn out to be the current one, so each has a key.
        found ->
            forEach(
                home.projects(),
                subagents,
                file ->
                    remembered(file)
                        .ifPresent(chat -> found.add(SortKey.of(chat.updated(), chat.ref()), file)),
                found::report),
        entry -> {
          if (entry.copies().isEmpty()) {
            offer(List.of(entry.where()), request.page());
          } else if (offered.add(entry.key().ref())) {
            offer(entry.copies().stream().map(KeyWindow.Entry::where).toList(), request.page());
          }
        });
  }

  /** Returns what the files of some projects hold, as far as they can be read. */
  List<Chat> chats(
      Collection<Path> projects, boolean subagents, Consumer<SessionControlException> report) {
    return read(projects, subagents, this::remembered, report);
  }

  /** Returns the files that Gemini CLI lists in some projects, newest first. */
  List<Chat> listed(Collection<Path> projects) {
    return chats(projects, false, unread -> {}).stream()
        .filter(chat -> !chat.isSubagent() && title(chat).isPresent())
        .sorted(Chat.NEWEST_FIRST)
        .toList();
  }

  /** Returns the subagents of a conversation that are rows. */
  List<Chat> subagents(Path project, String parent) {
    List<Chat> found = new ArrayList<>();
    for (ChatFile file : ChatFile.subagents(project, parent)) {
      StoreErrors.orReport(
          () ->
              remembered(file)
                  .filter(chat -> !chat.id().equals(parent) && title(chat).isPresent())
                  .ifPresent(found::add),
          unread -> {});
    }
    return found;
  }

  /** Starts the observation of a conversation by its one file. */
  Observation.Builder observe(Observation.Role role, Chat chat) {
    return AbstractAttempt.observation(role, row(chat))
        .traces(List.of(Trace.of(chat.file().name(), Trace.Place.ACTIVE, "present")))
        .storedTitle(Title.summary(chat.file().path()).orElse(""));
  }

  SessionRow row(Chat chat) {
    return chat.row().title(title(chat).orElse(null)).cwd(workingFolder(chat).orElse(null)).build();
  }

  Optional<String> workingFolder(Chat chat) {
    return workingFolders.computeIfAbsent(chat.file().project(), home::workingFolder);
  }

  Optional<String> title(Chat chat) {
    return memory.titles.get(
        chat.file().path(), chat.attributes(), file -> Title.read(file, deadline));
  }

  private void offer(List<ChatFile> files, PageCollector page) {
    List<Chat> copies = files.stream().flatMap(file -> remembered(file).stream()).toList();
    current(copies).ifPresent(chat -> page.offer(row(chat), new ChatContent(chat, copies)));
    if (copies.stream().map(Chat::projectHash).distinct().count() > 1) {
      page.problem(
          "Several projects have a conversation "
              + copies.get(0).id()
              + ". Only the newest is listed.");
    }
  }

  private Optional<Chat> unlessUnchanged(ChatFile file) {
    return StoreFiles.stat(file.path())
        .flatMap(now -> memory.chats.get(file.path(), now, path -> Chat.read(file, now)));
  }

  private Optional<Chat> remembered(ChatFile file) {
    Optional<Chat> chat = unlessUnchanged(file);
    if (chat.isPresent() && !file.isNamedFor(chat.get().id())) {
      throw StoreErrors.unreadable(
          file.path(), "its name does not fit its id, " + chat.get().id(), null);
    }
    return chat;
  }

  private List<Chat> read(
      Collection<Path> projects,
      boolean subagents,
      Function<ChatFile, Optional<Chat>> reader,
      Consumer<SessionControlException> report) {
    List<Chat> chats = new ArrayList<>();
    forEach(projects, subagents, file -> reader.apply(file).ifPresent(chats::add), report);
    chats.sort(Comparator.comparing(chat -> chat.file().path()));
    return chats;
  }

  private void forEach(
      Collection<Path> projects,
      boolean subagents,
      Consumer<ChatFile> visitor,
      Consumer<SessionControlException> report) {
    Consumer<ChatFile> each =
        file -> {
          deadline.check("reading Gemini CLI's conversations");
          StoreErrors.orReport(() -> visitor.accept(file), report);
        };
    for (Path project : projects) {
      StoreErrors.orReport(() -> ChatFile.forEach(project, subagents, each), report);
    }
  }
}
