package dev.sessioncontrol.gemini.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.Observation.Role;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.harness.Halfway;
import dev.sessioncontrol.support.internal.store.Leftovers;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Observes a conversation, its subagents and its neighbours around a delete. */
final class GeminiAttempt implements Attempt {
  private final GeminiHome home;
  private final GeminiStore store;
  private final SessionMutation mutation;
  private final String id;
  private final DeleteDoor door;
  private final Function<Deadline, Optional<Version>> version;
  private final Map<SessionRef, Set<Path>> parts = new HashMap<>();
  private final Set<Path> projects = new TreeSet<>();

  GeminiAttempt(
      GeminiHome home,
      GeminiStore store,
      SessionMutation mutation,
      DeleteDoor door,
      Function<Deadline, Optional<Version>> version) {
    this.version = version;
    this.home = home;
    this.store = store;
    this.mutation = mutation;
    this.id = mutation.session().orElseThrow();
    this.door = door;
  }

  @Override
  public String lockKey() {
    return Folders.real(home.folder()).toString();
  }

  @Override
  public List<Path> storePaths() {
    return Stream.concat(
            Stream.of(home.store()), projects.stream().map(project -> project.resolve("chats")))
        .toList();
  }

  @Override
  public Optional<String> version(Deadline deadline) {
    return version.apply(deadline).map(Version::toString);
  }

  @Override
  public String ran() {
    return door.ran();
  }

  @Override
  public Snapshot before(Deadline deadline) {
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    List<Chat> copies = ofOneProject(store.copies(id, deadline));
    Chat target = store.current(copies, deadline).orElse(null);
    if (target == null) {
      return snapshot.build();
    }
    parts.clear();
    projects.clear();
    for (Chat copy : copies) {
      door.checkCanDelete(copy);
      projects.add(copy.file().project());
      noteParts(copy);
    }
    projects.forEach(project -> door.checkSparesOthers(project, target.projectHash()));

    Leftovers leftovers = new Leftovers(GeminiHarness.NAME, snapshot);
    projects.forEach(
        project ->
            leftovers.ifMentions(project.resolve("logs.json"), id, "the prompts that were typed"));
    Optional<String> sign = Liveness.sign(target, store.workingFolder(target), deadline);
    sign.ifPresent(snapshot::warning);
    observe(Role.TARGET, store.row(target, deadline))
        .map(seen -> seen.incarnation(target.projectHash()))
        .map(seen -> seen.activity(sign.isPresent() ? Activity.BUSY : Activity.UNKNOWN))
        .ifPresent(seen -> snapshot.add(seen.build()));
    // A file that cannot be read names no conversation to watch.
    for (Chat other : store.chats(projects, true, unread -> {}, deadline)) {
      if (id.equals(other.file().parent()) && !other.id().equals(id)) {
        noteParts(other);
        observe(Role.TAKEN_ALONG, store.row(other, deadline))
            .ifPresent(seen -> snapshot.add(seen.build()));
      } else if (!other.id().equals(id) && store.title(other, deadline).isPresent()) {
        partsOf(other.ref()).add(other.file().path());
        observe(Role.BYSTANDER, other.row().build()).ifPresent(seen -> snapshot.add(seen.build()));
      }
    }
    return snapshot.build();
  }

  @Override
  public Receipt act(Snapshot before, Deadline deadline) {
    String projectHash = before.target().orElseThrow().incarnation();
    Receipt receipt = Receipt.ok();
    boolean sent = false;
    for (Path project : projects) {
      receipt =
          door.open(project, projectHash, Halfway.of(SessionVerb.DELETE, this, before), deadline);
      if (receipt.status() != Receipt.Status.OK) {
        return sent && receipt.status() == Receipt.Status.NOT_SENT
            ? Receipt.refused(receipt.reason(), receipt.message())
            : receipt;
      }
      sent = true;
    }
    return receipt;
  }

  @Override
  public Snapshot after(Snapshot before, Receipt receipt, Deadline deadline) {
    Observation target = before.target().orElseThrow();
    for (Path project : projects) {
      // Known files are looked for by name, as one that was written again has no header.
      ChatFile.roots(project).stream()
          .filter(file -> file.isNamedFor(id))
          .filter(file -> !partsOf(target.ref()).contains(file.path()))
          .filter(file -> Chat.read(file).filter(chat -> chat.id().equals(id)).isPresent())
          .forEach(file -> partsOf(target.ref()).add(file.path()));
    }
    Snapshot.Builder snapshot = Snapshot.builder(Proof.Source.STORE);
    for (Observation was : before.observations()) {
      observe(was.role(), was.row())
          .ifPresent(now -> snapshot.add(now.incarnation(was.incarnation()).build()));
    }
    return snapshot.build();
  }

  /** Gemini CLI lets two projects use one id, for conversations that have nothing in common. */
  private List<Chat> ofOneProject(List<Chat> copies) {
    Set<String> hashes = copies.stream().map(Chat::projectHash).collect(Collectors.toSet());
    if (hashes.size() <= 1) {
      return copies;
    }
    Optional<String> wanted = mutation.cwd().map(folder -> Folders.real(folder).toString());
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
    own.add(project.resolve("logs/session-" + chat.id() + ".jsonl"));
    own.add(project.resolve("tool-outputs/session-" + chat.id()));
    if (!Set.of("chats", "logs", "tool-outputs").contains(chat.id().toLowerCase(Locale.ROOT))) {
      own.add(project.resolve(chat.id()));
    }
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
    return traces.isEmpty()
        ? Optional.empty()
        : Optional.of(Observation.builder(role, row).traces(traces));
  }
}
