package dev.sessioncontrol.remote.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.BatchListener;
import dev.sessioncontrol.BatchResult;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionListener;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionPlan;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.SessionWatch;
import dev.sessioncontrol.TranscriptPage;
import dev.sessioncontrol.UsageReport;
import dev.sessioncontrol.host.internal.watch.RowSource;
import dev.sessioncontrol.host.internal.watch.Watches;
import dev.sessioncontrol.internal.OldestFirst;
import dev.sessioncontrol.internal.Omissions;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.RequestJson;
import dev.sessioncontrol.json.internal.ValueReader;
import dev.sessioncontrol.json.internal.ValueWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands each call of the API to a server. */
public final class RemoteControl implements SessionControl {
  /** A verb's doors, or the reason why it has none. */
  private record Cell(List<SessionDoor> doors, Optional<SessionControlException> refusal) {
    static Cell read(JsonObject verb) {
      return new Cell(
          ValueReader.doors(verb), verb.optionalObject("error").map(ValueReader::error));
    }
  }

  private final Client client;

  private final Map<HarnessId, Map<SessionVerb, Cell>> doorTable = new ConcurrentHashMap<>();
  private final Watches watches;
  private final Set<RemoteConnection> connections = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean closed = new AtomicBoolean();

  public RemoteControl(Client client) {
    this.client = client;
    this.watches = new Watches(client.threads, client.timeout);
  }

  @Override
  public SessionPage list(SessionQuery query) {
    return open()
        .read(
            "sessions.discover",
            RequestJson.params(query),
            Patience.of(client.timeout),
            Client.roomFor(query.limit(), Client.BYTES_A_ROW),
            ValueReader::page);
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref) {
    return open()
        .read(
            "sessions.find",
            ValueWriter.ref(ref, "session"),
            answer ->
                answer.flag("found")
                    ? Optional.of(ValueReader.row(answer.object("row")))
                    : Optional.empty());
  }

  @Override
  public TranscriptPage transcript(SessionRef ref, @Nullable String cursor, int limit) {
    JsonMap params = ValueWriter.ref(ref, "session").with("cursor", cursor).with("limit", limit);
    return open()
        .read(
            "sessions.transcript",
            params,
            Patience.of(client.timeout),
            Client.LARGEST_ANSWER,
            ValueReader::transcript);
  }

  /** A 0.1.0 server has only transcripts. */
  @Override
  public Stream<SessionEntry> entries(SessionRef ref) {
    try {
      return RemoteEntries.stream(open(), ref);
    } catch (SessionControlException e) {
      if (e.reason() != Reason.TOO_OLD) {
        throw e;
      }
      SessionEntry lack =
          Omissions.passedOver("all but the messages, since the host's release gives no more");
      return Stream.concat(Stream.of(lack), OldestFirst.ofTranscript(this, ref));
    }
  }

  @Override
  public SearchPage search(SearchQuery query) {
    return search(query, client.timeout);
  }

  /** Searches, and gives a silent host no more than this time for a sign of life. */
  public SearchPage search(SearchQuery query, Duration timeout) {
    return new RemoteSweeps(open(), Collections.min(List.of(timeout, client.timeout)))
        .search(query);
  }

  @Override
  public UsageReport usage(SessionQuery query, UsageReport.By by) {
    return new RemoteSweeps(open(), client.timeout).usage(query, requireNonNull(by, "by"));
  }

  @Override
  public ResumeCommand resumeCommand(SessionRef ref) {
    return open()
        .read(
            "sessions.resume_command", ValueWriter.ref(ref, "session"), ValueReader::resumeCommand);
  }

  /** Each harness is polled apart, so that a slow one holds up no other. */
  @Override
  public SessionWatch watch(SessionQuery query, SessionListener listener) {
    // Refuses a bad query, and has the link up before the watch's first and short wait.
    list(query.toBuilder().cursor(null).limit(1).build());
    Collection<HarnessId> asked =
        query.harnesses().isEmpty()
            ? harnesses().stream().map(HarnessInfo::id).toList()
            : query.harnesses();
    Map<HarnessId, RowSource> sources = new LinkedHashMap<>();
    asked.forEach(id -> sources.put(id, new WatchedHost(this)));
    return watches.start(sources, query, listener);
  }

  @Override
  public LiveConnection connect(SessionRef ref) {
    return open().read("runtimes.resume", ValueWriter.ref(ref, "runtime_id"), this::keep);
  }

  @Override
  public LiveConnection start(HarnessId harness, Path cwd) {
    open().requireCopies("runtimes.start");
    return client.change(
        "runtimes.start",
        RequestJson.params(harness, cwd),
        UUID.randomUUID().toString(),
        Patience.of(client.timeout.plus(Client.READING_BACK)),
        this::keep);
  }

  @Override
  public SessionMutationOutcome mutate(SessionVerb verb, SessionMutation mutation) {
    return watches.showing(() -> new Mutations(open()).mutate(verb, mutation));
  }

  @Override
  public SessionBackup backup(SessionRef ref) {
    return RemoteBackups.of(open()).backup(ref);
  }

  @Override
  public Optional<SessionBackup> backupIfChanged(SessionRef ref) {
    return RemoteBackups.of(open()).backupIfChanged(ref);
  }

  @Override
  public List<SessionBackup> backups(Consumer<Notice> onUnreadable) {
    return RemoteBackups.of(open()).list(onUnreadable);
  }

  @Override
  public Stream<SessionEntry> backupEntries(SessionBackup backup) {
    return RemoteBackups.of(open()).entries(backup);
  }

  @Override
  public void discard(SessionBackup backup) {
    RemoteBackups.of(open()).discard(backup);
  }

  @Override
  public SessionPlan plan(SessionVerb verb, SessionMutation mutation) {
    return new Mutations(open()).plan(verb, mutation);
  }

  @Override
  public List<BatchResult<SessionPlan>> planAll(SessionVerb verb, List<SessionMutation> batch) {
    return new Mutations(open()).planAll(verb, List.copyOf(batch));
  }

  @Override
  public List<BatchResult<SessionMutationOutcome>> mutateAll(
      SessionVerb verb, List<SessionMutation> batch, BatchListener listener) {
    return watches.showing(
        () ->
            new Mutations(open())
                .mutateAll(verb, List.copyOf(batch), requireNonNull(listener, "listener")));
  }

  @Override
  public List<SessionDoor> doors(HarnessId harness, SessionVerb verb) {
    Cell cell = cell(harness, verb);
    if (cell.doors().isEmpty()) {
      throw SessionControlException.of(
          cell.refusal().map(SessionControlException::reason).orElse(Reason.NO_DOOR),
          cell.refusal().map(Throwable::getMessage).orElse(ValueReader.hostLacks(verb.wireName())));
    }
    return cell.doors();
  }

  @Override
  public List<SessionVerb> controlledVerbs(HarnessId harness) {
    return Stream.of(SessionVerb.values())
        .filter(verb -> !cell(harness, verb).doors().isEmpty())
        .toList();
  }

  @Override
  public List<HarnessInfo> harnesses() {
    return open()
        .read(
            "harnesses",
            new JsonMap(),
            answer -> answer.objects("harnesses", ValueReader::harness));
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      watches.close();
      connections.forEach(RemoteConnection::close);
      client.close();
    }
  }

  /** Returns the connection that the server has opened, to be closed with this control. */
  private LiveConnection keep(JsonObject opened) {
    RemoteConnection connection = new RemoteConnection(client, opened, connections::remove);
    connections.add(connection);
    return connection;
  }

  private Cell cell(HarnessId harness, SessionVerb verb) {
    Map<SessionVerb, Cell> cells = doorTable.get(harness);
    if (cells == null) {
      JsonMap params = JsonMap.of("harness", harness);
      cells = open().read("doors", params, answer -> ValueReader.verbs(answer, Cell::read));
      doorTable.put(harness, cells);
    }
    return cells.getOrDefault(verb, new Cell(List.of(), Optional.empty()));
  }

  /** Returns the client for a new call, which a closed control refuses. */
  private Client open() {
    if (closed.get()) {
      throw new IllegalStateException("This SessionControl is closed.");
    }
    return client;
  }
}
