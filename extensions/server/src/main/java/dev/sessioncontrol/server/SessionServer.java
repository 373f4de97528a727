package dev.sessioncontrol.server;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.threads.Lobby;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.server.internal.Acceptor;
import dev.sessioncontrol.server.internal.BackupPages;
import dev.sessioncontrol.server.internal.Batches;
import dev.sessioncontrol.server.internal.Caller;
import dev.sessioncontrol.server.internal.Calls;
import dev.sessioncontrol.server.internal.Connections;
import dev.sessioncontrol.server.internal.EntryPages;
import dev.sessioncontrol.server.internal.HttpTransport;
import dev.sessioncontrol.server.internal.JsonRpc;
import dev.sessioncontrol.server.internal.Memory;
import dev.sessioncontrol.server.internal.MethodEntry;
import dev.sessioncontrol.server.internal.MethodTable;
import dev.sessioncontrol.server.internal.ServerResources;
import dev.sessioncontrol.server.internal.SessionMethods;
import dev.sessioncontrol.server.internal.SocketFile;
import dev.sessioncontrol.server.internal.SocketTransport;
import dev.sessioncontrol.server.internal.StreamTransport;
import dev.sessioncontrol.server.internal.UsagePages;
import dev.sessioncontrol.server.internal.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Serves a {@link SessionControl}, and the methods of other extensions, on any number of
 * transports. Each gives the same answers and leaves the same state.
 *
 * <pre>{@code
 * try (SessionServer server = SessionServer.builder(control).build()) {
 *   server.listen(Path.of("/run/user/1000/session-control.sock"));
 *   server.serve(System.in, System.out);
 * }
 * }</pre>
 *
 * <p>Thread-safe. Its threads are daemons, so listening does not keep a JVM alive.
 */
public final class SessionServer implements AutoCloseable {
  private final Workers workers = new Workers();
  private final Connections connections;
  private final EntryPages entryPages;
  private final JsonRpc forOwner;
  private final MethodTable overHttp;
  private final ServerResources resources;
  private final List<Runnable> listeners = new ArrayList<>();
  private boolean closed;

  private SessionServer(Builder builder) {
    Memory memory = new Memory(Runtime.getRuntime().maxMemory(), builder.transferTimeout);
    this.resources =
        new ServerResources(
            builder.maxConnections, builder.transferTimeout, builder.lobbyGrace, workers, memory);
    this.connections = new Connections(builder.control, workers);
    this.entryPages = new EntryPages(builder.control, workers);
    Calls calls = new Calls();
    SessionMethods sessions =
        new SessionMethods(
            builder.control,
            connections,
            calls,
            new Batches(builder.control, calls, workers),
            entryPages,
            new BackupPages(builder.control),
            new UsagePages(builder.control, workers));
    List<MethodEntry> added = builder.methods.stream().map(SessionServer::entry).toList();
    this.forOwner = new JsonRpc(new MethodTable(sessions.entries(Caller.OWNER), added, resources));
    this.overHttp = new MethodTable(sessions.entries(Caller.OVER_HTTP), added, resources);
  }

  /** Starts a server of a control, which stays the caller's to close. */
  public static Builder builder(SessionControl control) {
    return new Builder(control);
  }

  /**
   * Answers JSON-RPC, one message a line, until the input ends and every call has been answered.
   * Calls run side by side, so replies may be out of order. Neither stream is closed.
   */
  public void serve(InputStream in, OutputStream out) throws IOException {
    checkOpen();
    new StreamTransport(forOwner, resources, out).serve(in);
  }

  /**
   * Answers JSON-RPC on a Unix socket that only this user can use: one request a connection. The
   * file of a server that died is taken over.
   *
   * @throws IOException if a server is listening there, or the path is some other file
   */
  public synchronized void listen(Path socket) throws IOException {
    checkOpen();
    SocketFile file = SocketFile.bind(socket);
    listeners.add(file::remove);
    accept(file.channel(), new SocketTransport(forOwner, file));
  }

  /** Answers HTTP, and returns the URL, which has the port that was chosen for port 0. */
  public synchronized URI listen(HttpBinding binding) throws IOException {
    checkOpen();
    InetSocketAddress address = binding.address();
    ServerSocketChannel channel =
        ServerSocketChannel.open(
            address.getAddress() instanceof Inet4Address
                ? StandardProtocolFamily.INET
                : StandardProtocolFamily.INET6);
    try {
      channel.bind(address, Acceptor.BACKLOG);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
    accept(channel, new HttpTransport(overHttp, binding.gate()));
    String host = address.getAddress().getHostAddress();
    int port = channel.socket().getLocalPort();
    return URI.create("http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port);
  }

  /**
   * Stops listening, interrupts the calls under way, waits for their answers, and ends the live
   * connections.
   */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      listeners.forEach(Runnable::run);
      workers.close();
      connections.closeAll();
      entryPages.closeAll();
    }
  }

  private void accept(ServerSocketChannel channel, Acceptor.Transport transport) {
    listeners.add(() -> Log.closing(channel));
    new Acceptor(channel, transport, resources).start();
  }

  private synchronized void checkOpen() {
    if (closed) {
      throw new IllegalStateException("This SessionServer is closed.");
    }
  }

  /** The result is copied, so that one which is not JSON fails its own call and not the reply. */
  private static MethodEntry entry(ServerMethod method) {
    return new MethodEntry(
        method.name(),
        method.httpVerb(),
        method.httpPath(),
        method::fromUrl,
        params -> JsonValues.copy(method.call(params)),
        /* endsWithItsCaller= */ false);
  }

  /** Builds a server, which listens nowhere until it is told to. */
  public static final class Builder {
    private final SessionControl control;
    private final List<ServerMethod> methods = new ArrayList<>();
    private int maxConnections = 64;
    private Duration transferTimeout = Duration.ofSeconds(30);
    private Duration lobbyGrace = Lobby.USUAL_GRACE;

    private Builder(SessionControl control) {
      this.control = requireNonNull(control, "control");
    }

    /** Adds an extension's methods to those already there. */
    public Builder methods(Collection<ServerMethod> methods) {
      this.methods.addAll(List.copyOf(methods));
      return this;
    }

    /**
     * Limits the calls under way on one listener or one stream. The default is 64. A connection
     * that is silent, or has not shown the token, does not count.
     */
    public Builder maxConnections(int maxConnections) {
      Checks.require(maxConnections >= 1, "maxConnections must be at least 1.");
      this.maxConnections = maxConnections;
      return this;
    }

    /**
     * Limits the time to send a request, and again to take its reply. The default is 30 seconds.
     */
    public Builder transferTimeout(Duration transferTimeout) {
      this.transferTimeout = Checks.timeout(transferTimeout);
      return this;
    }

    /** Sets how long a silent connection keeps its place in a full lobby. Tests shorten it. */
    Builder lobbyGrace(Duration lobbyGrace) {
      this.lobbyGrace = lobbyGrace;
      return this;
    }

    /**
     * Returns the server.
     *
     * @throws SessionControlException {@code BAD_ARGUMENT} if two methods have the same name or the
     *     same route
     */
    public SessionServer build() {
      return new SessionServer(this);
    }
  }
}
