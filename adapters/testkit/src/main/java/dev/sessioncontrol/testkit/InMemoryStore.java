package dev.sessioncontrol.testkit;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.spi.TranscriptCollector;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The conversations of an {@link InMemoryHarness}. */
final class InMemoryStore implements Harness {
  /** A row and a transcript. The transcript has no place once half a delete has removed it. */
  record Conversation(
      SessionRow row, Trace.@Nullable Place transcript, long incarnation, int revision) {}

  final HarnessId harness;
  volatile boolean readable = true;
  volatile @Nullable DoorFault fault;

  final Map<SessionRef, Activity> activities = new ConcurrentHashMap<>();
  final Map<SessionRef, SessionRef> sourcesOfForks = new ConcurrentHashMap<>();
  private final AtomicLong counter = new AtomicLong();
  private final Map<SessionRef, Conversation> conversations = new ConcurrentHashMap<>();
  private final Map<SessionRef, List<SessionEntry>> messages = new ConcurrentHashMap<>();

  InMemoryStore(HarnessId harness) {
    this.harness = harness;
  }

  SessionRow.Builder newRow() {
    Instant now = Instant.now();
    return SessionRow.builder(SessionRef.of(harness, "memory-" + counter.incrementAndGet()), now)
        .createdAt(now);
  }

  void put(SessionRow row) {
    if (!row.ref().harness().equals(harness)) {
      throw new IllegalArgumentException(row.ref() + " is not a conversation of " + harness);
    }
    put(new Conversation(row, Trace.Place.of(row.archived()), counter.incrementAndGet(), 0));
  }

  void put(Conversation conversation) {
    conversations.put(conversation.row().ref(), conversation);
  }

  void remove(SessionRef ref) {
    conversations.remove(ref);
    messages.remove(ref);
  }

  void addEntry(SessionRef ref, SessionEntry entry) {
    messages.computeIfAbsent(ref, key -> new CopyOnWriteArrayList<>()).add(entry);
  }

  int messageCount(SessionRef ref) {
    return messages.getOrDefault(ref, List.of()).size();
  }

  void setPinned(SessionRef ref, boolean pinned) {
    conversations.computeIfPresent(
        ref,
        (same, was) ->
            new Conversation(
                was.row().toBuilder().pinned(pinned).build(),
                was.transcript(),
                was.incarnation(),
                was.revision()));
  }

  Optional<Conversation> get(SessionRef ref) {
    return Optional.ofNullable(conversations.get(ref));
  }

  Stream<SessionRef> forksOf(SessionRef source) {
    return conversations.keySet().stream().filter(ref -> source.equals(sourcesOfForks.get(ref)));
  }

  Stream<SessionRef> childrenOf(SessionRef parent) {
    return conversations.values().stream()
        .map(Conversation::row)
        .filter(row -> row.parent().equals(Optional.of(parent)))
        .map(SessionRow::ref);
  }

  void checkReadable() {
    if (!readable) {
      throw SessionControlException.of(
          Reason.STORE_UNREADABLE, "The store was scripted to be unreadable.");
    }
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return ref;
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    checkReadable();
    return get(ref).map(Conversation::row);
  }

  @Override
  public SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    checkReadable();
    PageCollector page = new PageCollector(harness, query, after);
    conversations.values().forEach(conversation -> page.offer(conversation.row()));
    return page.toPage();
  }

  @Override
  public void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    List<SessionEntry> all = messages.getOrDefault(row.ref(), List.of());
    String position = page.position().orElse(Integer.toString(all.size()));
    if (!position.matches("\\d{1,9}") || Integer.parseInt(position) > all.size()) {
      throw TranscriptCollector.stalePosition();
    }
    int count = Integer.parseInt(position);
    while (count > 0 && page.offer(List.of(all.get(count - 1)), Integer.toString(count))) {
      count--;
    }
  }

  /** The program is named after the harness, and is not looked for. */
  @Override
  public ResumeCommand resumeCommand(SessionRow row, Deadline deadline) {
    return ResumeCommand.builder(harness.value())
        .arguments(List.of("resume", row.ref().id()))
        .cwd(row.cwd().orElse(null))
        .build();
  }

  @Override
  public Optional<LiveConnection> start(Path cwd, Deadline deadline) {
    checkReadable();
    return Optional.of(new InMemoryConnection(this, newRow().cwd(cwd.toString()).build()));
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    return Optional.of(new InMemoryAttempt(this, verb, mutation));
  }

  @Override
  public Optional<Attempt> prepareFork(
      ForkSource source,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    return Optional.of(InMemoryCopy.ofFork(this, source, mutation));
  }

  @Override
  public Optional<Attempt> prepareRestore(
      BackupContents backup,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    return Optional.of(InMemoryCopy.ofRestore(this, backup));
  }

  @Override
  public void parts(SessionRow row, PartCollector parts, Deadline deadline) {
    parts.content("count", Integer.toString(messageCount(row.ref())), out -> {});
    childrenOf(row.ref()).forEach(parts::child);
  }
}
