package dev.sessioncontrol.remote;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.host.internal.threads.Interrupts;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One query across this host and up to 99 others. Each host has its own entry and its own cursor,
 * and one that fails or is slow costs the others nothing.
 *
 * <pre>{@code
 * try (Catalog catalog = Catalog.builder().local(local).host("build", remote).build()) {
 *   for (HostPage host : catalog.list(CatalogQuery.builder().build()).hosts()) {
 *     host.sessions().forEach(row -> show(host.host(), row));
 *   }
 *   catalog.host("build").archive(ref);
 * }
 * }</pre>
 *
 * <p>Thread-safe.
 */
public final class Catalog implements AutoCloseable {
  /** The id of the host that this program runs on. */
  public static final String LOCAL = "local";

  /** The most hosts that one query asks, the local one included. */
  public static final int MAX_HOSTS = 100;

  /** Short of the promised 8 seconds, which also cover starting the calls and returning. */
  static final Duration LONGEST_WAIT = Duration.ofMillis(7500);

  private final Map<String, SessionControl> hosts = new LinkedHashMap<>();
  private final Duration timeout;
  private final ExecutorService threads = DaemonThreads.pool("catalog");
  private final AtomicBoolean closed = new AtomicBoolean();

  private Catalog(Builder builder) {
    if (builder.local != null) {
      hosts.put(LOCAL, builder.local);
    }
    hosts.putAll(builder.others);
    this.timeout = builder.timeout;
  }

  /** Starts a catalog with no hosts. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the ids of the hosts: the local one, then the others in order. */
  public List<String> hostIds() {
    return List.copyOf(hosts.keySet());
  }

  /**
   * Returns the control that reads, resumes and changes the rows of a host. Do not close it.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT} for an id that the catalog lacks
   */
  public SessionControl host(String id) {
    SessionControl control = hosts.get(id);
    if (control == null) {
      throw Checks.badArgument("The catalog has no host " + Text.quoted(id) + ".");
    }
    return control;
  }

  /** Asks the hosts, and drops what comes late. */
  public CatalogPage list(CatalogQuery query) {
    return list(query, late -> {});
  }

  /**
   * Asks all the hosts at once, and returns within 8 seconds. A host that has not answered by then
   * is {@link Reason#TIMED_OUT} in the result, and its call goes on.
   *
   * @param onLate gets the page or the failure that such a call ends with, on another thread and
   *     one at a time
   */
  public CatalogPage list(CatalogQuery query, Consumer<HostPage> onLate) {
    requireNonNull(onLate, "onLate");
    checkOpen();
    Deadline deadline = Deadline.after(timeout);
    List<String> selected =
        hostIds().stream()
            .filter(id -> query.hosts().isEmpty() || query.hosts().contains(id))
            .toList();
    int asked = Math.min(MAX_HOSTS, selected.size());
    Object turn = new Object();
    List<CompletableFuture<HostPage>> entries = new ArrayList<>();
    for (String id : selected.subList(0, asked)) {
      entries.add(ask(id, query, page -> deliver(page, onLate, turn)));
    }
    try {
      CompletableFuture.allOf(entries.toArray(CompletableFuture<?>[]::new))
          .get(deadline.remaining().toNanos(), NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SessionControlException.of(Reason.CANCELLED, "Interrupted while asking the hosts.");
    } catch (TimeoutException | ExecutionException e) {
      // Whichever of the placeholder and the page gets there first is the entry.
      for (int i = 0; i < asked; i++) {
        entries.get(i).complete(HostPages.failed(selected.get(i), query, Reason.TIMED_OUT));
      }
    }
    return CatalogPage.of(
        entries.stream().map(CompletableFuture::join).toList(),
        selected.subList(asked, selected.size()));
  }

  /**
   * Searches all the hosts at once, and waits for each.
   *
   * @since 0.2.0
   */
  public List<HostHits> search(SearchQuery query) {
    return search(query, entry -> {});
  }

  /**
   * Searches all the hosts at once, each on its own machine, and returns an entry for each in the
   * order of {@link #hostIds}. The query's limit holds for each host. One that fails, or is past
   * the first {@value #MAX_HOSTS}, has the failure in its entry.
   *
   * <p>A search takes as long as there is to read, so a host is waited for while it gives a sign of
   * life within the catalog's timeout. An interrupt cancels the search on every host.
   *
   * @param onAnswer gets each entry as soon as it is there, on the calling thread
   * @throws SessionControlException {@code BAD_ARGUMENT} if the query has a cursor
   * @since 0.2.0
   */
  public List<HostHits> search(SearchQuery query, Consumer<HostHits> onAnswer) {
    requireNonNull(onAnswer, "onAnswer");
    checkOpen();
    CatalogQuery.requireNoCursor(query.filters());
    return new HostSearches(query, timeout, threads).run(hosts, onAnswer);
  }

  /** Ends the calls under way, and closes every host's control but the local one. */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      // Side by side, since each may wait a moment for its process.
      List<Thread> closing =
          hosts.entrySet().stream()
              .filter(host -> !host.getKey().equals(LOCAL))
              .map(host -> DaemonThreads.start("catalog", host.getValue()::close))
              .toList();
      DaemonThreads.stop(threads);
      closing.forEach(thread -> Interrupts.waitOut(thread::join));
    }
  }

  private void checkOpen() {
    if (closed.get()) {
      throw new IllegalStateException("This Catalog is closed.");
    }
  }

  private CompletableFuture<HostPage> ask(String id, CatalogQuery query, Consumer<HostPage> late) {
    CompletableFuture<HostPage> entry = new CompletableFuture<>();
    try {
      threads.execute(
          () -> {
            HostPage page = HostPages.ask(id, host(id), query);
            if (!entry.complete(page)) {
              late.accept(page);
            }
          });
    } catch (RejectedExecutionException e) {
      entry.complete(HostPages.failed(id, query, Reason.CANCELLED));
    }
    return entry;
  }

  private void deliver(HostPage page, Consumer<HostPage> onLate, Object turn) {
    synchronized (turn) {
      if (!closed.get()) {
        Log.calling("The callback for late pages", () -> onLate.accept(page));
      }
    }
  }

  /** Builds a catalog, which starts with no host. */
  public static final class Builder {
    private final Map<String, SessionControl> others = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private @Nullable SessionControl local;
    private Duration timeout = LONGEST_WAIT;

    private Builder() {}

    /** Sets the control of the host {@value Catalog#LOCAL}. It stays the caller's to close. */
    public Builder local(SessionControl local) {
      this.local = requireNonNull(local, "local");
      return this;
    }

    /**
     * Adds a host, whose control the catalog will close.
     *
     * @param id up to 256 letters, digits and {@code . _ - @}, unique in any case
     */
    public Builder host(String id, SessionControl control) {
      HostIds.checkRemote(id);
      if (others.putIfAbsent(id, requireNonNull(control, "control")) != null) {
        throw Checks.badArgument("The host " + Text.quoted(id) + " is given twice.");
      }
      return this;
    }

    /** Adds every host of a file. */
    public Builder hosts(HostsFile file) {
      file.hostIds().forEach(id -> host(id, file.host(id).build()));
      return this;
    }

    /**
     * Shortens the wait for slow hosts, for a view that shows late pages as they come. The default
     * is 7.5 seconds, and a longer time counts as that.
     */
    public Builder timeout(Duration timeout) {
      this.timeout = Collections.min(List.of(Checks.timeout(timeout), LONGEST_WAIT));
      return this;
    }

    /** Returns the catalog. No host is contacted until it is asked for something. */
    public Catalog build() {
      return new Catalog(this);
    }
  }
}
