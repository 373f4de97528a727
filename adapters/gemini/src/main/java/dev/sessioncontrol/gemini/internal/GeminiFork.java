package dev.sessioncontrol.gemini.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has Gemini CLI import a conversation: one of its own, or another harness's. */
final class GeminiFork extends AbstractAttempt<GeminiHome> {
  private final GeminiStore.Memory memory;
  private final ForkSource source;
  private final Map<SessionRef, Path> neighbours = new HashMap<>();
  private @Nullable Door door;
  private boolean isAbridged;

  GeminiFork(Change<GeminiHome> change, ForkSource source, GeminiStore.Memory memory) {
    super(change);
    this.source = source;
    this.memory = memory;
  }

  @Override
  protected Door door() {
    return requireNonNull(door);
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    GeminiStore store = new GeminiStore(home, memory, deadline);
    Path folder = workingFolder();
    checkFirstPrompt();
    SessionFile content =
        change.mutation().session().isPresent()
            ? observeSource(store, snapshot, deadline)
            : new HandedOver(source, change.mutation().title());
    door = new ImportDoor(change, folder, content);
    isAbridged = content.isAbridged();
    content.addNotices(snapshot);
    neighbours.clear();
    for (Chat other : store.listed(home.projectOf(folder.toString()).stream().toList())) {
      if (!other.ref().equals(source.row().ref())
          && neighbours.putIfAbsent(other.ref(), other.file().path()) == null) {
        snapshot.add(observation(Role.BYSTANDER, other.row().build()).build());
      }
    }
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    before.observations(Role.BYSTANDER).stream()
        .filter(was -> StoreFiles.exists(requireNonNull(neighbours.get(was.ref()))))
        .forEach(snapshot::add);
    GeminiStore store = new GeminiStore(home, new GeminiStore.Memory(), deadline);
    receipt
        .created()
        .flatMap(fork -> store.current(store.copies(fork.id())))
        .map(fork -> store.observe(Role.TARGET, fork).abridged(isAbridged))
        .ifPresent(seen -> snapshot.add(seen.build()));
  }

  private SessionFile observeSource(
      GeminiStore store, Snapshot.Builder snapshot, Deadline deadline) {
    String id = change.id();
    Chat chat = store.current(store.copies(id)).orElseThrow(() -> Refs.gone(source.row().ref()));
    if (chat.file().parent() != null) {
      throw SessionControlException.of(
          Reason.NO_DOOR,
          "Gemini CLI would hide the fork of a subagent's conversation. Fork its parent, "
              + chat.file().parent()
              + ".");
    }
    Optional<String> sign = Liveness.sign(chat, store.workingFolder(chat), deadline);
    sign.ifPresent(snapshot::warning);
    snapshot.add(
        store
            .observe(Role.TARGET, chat)
            .activity(sign.isPresent() ? Activity.BUSY : Activity.UNKNOWN)
            .build());
    Path project = chat.file().project();
    if (Stream.concat(ChatParts.besides(id).stream(), Stream.of("chats/" + id))
        .map(project::resolve)
        .anyMatch(place -> ChatFile.isFolder(place) && !StoreFiles.entries(place).isEmpty())) {
      snapshot.notice(
          Notice.NOT_COPIED,
          "Its subagents, plans and saved tool outputs are not copied, and go when the source is"
              + " deleted.");
    }
    return Excerpt.of(chat.file().path(), source, change.mutation().title(), deadline);
  }

  /**
   * The import repeats the first prompt in the header, without which the file is no conversation.
   */
  private void checkFirstPrompt() {
    try (Stream<SessionEntry> messages = source.messages()) {
      Checks.require(
          messages
              .filter(message -> message.kind() == SessionEntry.Kind.USER)
              .limit(1)
              .noneMatch(first -> LineSeparators.occurIn(first.text())),
          "The first prompt has a Unicode line or paragraph separator, so on Node 24 Gemini CLI"
              + " could not resume the fork. Export the conversation, and give the agent the"
              + " file.");
    }
  }

  /** Returns the folder to run in, which the new conversation will belong to. */
  private Path workingFolder() {
    if (!ChatFile.isFolder(home.store())) {
      throw SessionControlException.of(
          Reason.NO_DOOR, "Gemini CLI has no store at " + home.store() + " yet. Run gemini once.");
    }
    return change
        .mutation()
        .cwd()
        .or(() -> source.row().cwd().map(StoreFiles::path))
        .filter(Files::isDirectory)
        .map(Folders::real)
        .orElseThrow(
            () ->
                SessionControlException.of(
                    Reason.NO_DOOR,
                    "Gemini CLI forks a conversation only in its folder, "
                        + source
                            .row()
                            .cwd()
                            .map(gone -> "and " + gone + " is gone. Create it again.")
                            .orElse("which the store does not record.")));
  }
}
