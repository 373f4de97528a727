package dev.sessioncontrol.gemini.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.store.Leftovers;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Observes a conversation, its subagents and its neighbours around a delete. */
final class GeminiAttempt extends AbstractAttempt<GeminiHome> {
  private final GeminiStore.Memory memory;
  private final String id = change.id();
  private final DeleteDoor door;
  private final Map<SessionRef, Set<Path>> parts = new HashMap<>();

  GeminiAttempt(Change<GeminiHome> change, GeminiStore.Memory memory, DeleteDoor door) {
    super(change, door);
    this.memory = memory;

    this.door = door;
  }

  @Override
  public List<Path> storePaths() {
    return Stream.concat(
            home.storePaths().stream(),
            door.projects().stream().map(project -> project.resolve("chats")))
        .toList();
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    GeminiStore store = new GeminiStore(home, memory, deadline);
    List<Chat> copies = ofOneProject(store);
    Chat target = store.current(copies).orElse(null);
    if (target == null) {
      return;
    }
    door.aimAt(copies);
    Set<Path> projects = door.projects();
    parts.clear();
    copies.forEach(this::noteParts);

    Leftovers leftovers = new Leftovers(GeminiHarness.NAME, snapshot);
    projects.forEach(
        project ->
            leftovers.ifMentions(project.resolve("logs.json"), id, "the prompts that were typed"));
    Optional<String> sign = Liveness.sign(target, store.workingFolder(target), deadline);
    sign.ifPresent(snapshot::warning);
    observe(Role.TARGET, store.row(target))
        .map(seen -> seen.incarnation(target.projectHash()))
        .map(seen -> seen.activity(sign.isPresent() ? Activity.BUSY : Activity.UNKNOWN))
        .ifPresent(seen -> snapshot.add(seen.build()));
    // A file that cannot be read names no conversation to watch.
    for (Chat other : store.chats(projects, true, unread -> {})) {
      if (id.equals(other.file().parent()) && !other.id().equals(id)) {
        if (store.title(other).isEmpty()) {
          // With nothing said in it, it is no conversation, and goes as a part of its parent.
          continue;
        }
        noteParts(other);
        // A subagent runs only inside its parent, for which the signs of use are reported.
        observe(Role.TAKEN_ALONG, store.row(other))
            .ifPresent(seen -> snapshot.add(seen.activity(Activity.IDLE).build()));
      } else if (!other.id().equals(id) && store.title(other).isPresent()) {
        partsOf(other.ref()).add(other.file().path());
        observe(Role.BYSTANDER, other.row().build()).ifPresent(seen -> snapshot.add(seen.build()));
      }
    }
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    Observation target = before.target().orElseThrow();
    for (Path project : door.projects()) {
      // Known files are looked for by name, as one that was written again has no header.
      ChatFile.roots(project).stream()
          .filter(file -> file.isNamedFor(id))
          .filter(file -> !partsOf(target.ref()).contains(file.path()))
          .filter(file -> Chat.read(file).filter(chat -> chat.id().equals(id)).isPresent())
          .forEach(file -> partsOf(target.ref()).add(file.path()));
    }

    for (Observation was : before.observations()) {
      observe(was.role(), was.row())
          .ifPresent(now -> snapshot.add(now.incarnation(was.incarnation()).build()));
    }
  }

  /** Gemini CLI lets two projects use one id, for conversations that have nothing in common. */
  private List<Chat> ofOneProject(GeminiStore store) {
    List<Chat> copies = store.copies(id);
    Set<String> hashes = copies.stream().map(Chat::projectHash).collect(Collectors.toSet());
    if (hashes.size() <= 1) {
      return copies;
    }
    Optional<String> wanted =
        change.mutation().cwd().map(folder -> Folders.real(folder).toString());
    List<String> chosen =
        copies.stream()
            .filter(chat -> wanted.isPresent() && store.workingFolder(chat).equals(wanted))
            .map(Chat::projectHash)
            .distinct()
            .toList();
    if (chosen.size() != 1) {
      throw Checks.badArgument(
          "Several projects have a conversation " + id + ". Set cwd to the folder of one of them.");
    }
    return copies.stream().filter(chat -> chosen.contains(chat.projectHash())).toList();
  }

  /** Notes the file, and the log, tool outputs and plans that Gemini CLI removes with it. */
  private void noteParts(Chat chat) {
    Path project = chat.file().project();
    Set<Path> own = partsOf(chat.ref());
    own.add(chat.file().path());
    ChatParts.besides(chat.id()).forEach(place -> own.add(project.resolve(place)));
    if (chat.file().parent() == null) {
      own.add(project.resolve("chats").resolve(chat.id()));
    }
  }

  private Set<Path> partsOf(SessionRef ref) {
    return parts.computeIfAbsent(ref, absent -> new LinkedHashSet<>());
  }

  private Optional<Observation.Builder> observe(Role role, SessionRow row) {
    Path folder = Folders.real(home.folder());
    List<Trace> traces =
        partsOf(row.ref()).stream()
            .filter(StoreFiles::exists)
            .map(path -> path.startsWith(folder) ? folder.relativize(path) : path)
            .map(path -> Trace.of(path.toString(), Trace.Place.ACTIVE, "present"))
            .toList();
    return traces.isEmpty() ? Optional.empty() : Optional.of(observation(role, row).traces(traces));
  }
}
