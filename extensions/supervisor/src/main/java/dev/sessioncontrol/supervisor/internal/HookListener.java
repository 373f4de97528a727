package dev.sessioncontrol.supervisor.internal;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.Frames;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.host.internal.threads.Interrupts;
import dev.sessioncontrol.host.internal.threads.Lobby;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.supervisor.internal.LaunchTable.Launch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes agents' reports over HTTP on a loopback port. A launch token is good for this route alone.
 */
final class HookListener implements AutoCloseable {
  static final String TOKEN_HEADER = "X-Session-Control-Launch-Token";
  private static final Pattern ROUTE = Pattern.compile("/hook/([a-z][a-z0-9-]{0,63})");

  /** A caller that finds the system's queue full tries again only a second later. */
  private static final int BACKLOG = 256;

  private final SupervisorFolder folder;
  private final Hooks hooks;
  private final ExecutorService threads = DaemonThreads.pool("hooks");
  private final Lobby<Thread> strangers;
  private final Semaphore entering = new Semaphore(1);
  private final HttpServer server;
  private final Path announcement;

  HookListener(SupervisorFolder folder, Hooks hooks, long ownPid, Duration lobbyGrace) {
    this.folder = folder;
    this.hooks = hooks;
    this.strangers = new Lobby<>(lobbyGrace, Thread::interrupt);
    try {
      // The JVM's own choice of loopback may be ::1, where the reporters do not look.
      InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
      server = HttpServer.create(new InetSocketAddress(loopback, 0), BACKLOG);
    } catch (IOException e) {
      throw Checks.failure(
          Reason.UNREACHABLE,
          "No loopback port could be opened for hooks: " + FileErrors.why(e) + ".",
          e);
    }
    announcement = folder.listener(ownPid, server.getAddress().getPort());
  }

  /** Starts to take reports and says so in the state folder, or else closes itself. */
  HookListener start() {
    server.createContext("/", this::answer);
    server.setExecutor(this::begin);
    try {
      // The JDK's own thread is a daemon only if the one that starts it is.
      CompletableFuture.runAsync(server::start, threads).join();
      folder.createEmpty(announcement);
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  URI address() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  @Override
  public void close() {
    Cleanup.attempt("withdrawing the hook listener", () -> folder.remove(announcement));
    server.stop(0);
    DaemonThreads.stop(threads);
  }

  /**
   * Runs a connection's request on a thread of its own. The next request waits until this one has a
   * place in the lobby, because the JDK limits neither the number of connections nor their time.
   * The lobby turns one away by interrupting its thread, which closes the connection.
   */
  private void begin(Runnable exchange) {
    entering.acquireUninterruptibly();
    try {
      threads.execute(() -> runAsStranger(exchange));
    } catch (RuntimeException | Error e) {
      entering.release();
      throw e;
    }
  }

  private void runAsStranger(Runnable exchange) {
    try {
      Interrupts.waitOut(() -> strangers.enter(Thread.currentThread()));
    } finally {
      entering.release();
    }
    try {
      exchange.run();
    } finally {
      strangers.leave(Thread.currentThread());
    }
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      int status;
      try {
        status = take(exchange);
      } catch (SessionControlException e) {
        Log.debug("Failed while taking a hook", e);
        status = 503;
      }
      exchange.sendResponseHeaders(status, -1);
    }
  }

  private int take(HttpExchange exchange) throws IOException {
    Optional<Launch> launch =
        Optional.ofNullable(exchange.getRequestHeaders().getFirst(TOKEN_HEADER))
            .flatMap(hooks.authority()::validLaunch);
    if (launch.isEmpty()) {
      return 403;
    }
    Matcher route = ROUTE.matcher(exchange.getRequestURI().getRawPath());
    if (!exchange.getRequestMethod().equals("POST") || !route.matches()) {
      return 404;
    }
    strangers.leave(Thread.currentThread());
    try {
      return takeBody(launch.get(), route.group(1), new HookBody(exchange.getRequestBody()));
    } catch (Frames.TooLarge e) {
      return 413;
    }
  }

  private int takeBody(Launch launch, String agent, HookBody body) throws IOException {
    Optional<HookReport> report;
    try {
      report = HookReport.read(agent, body.text());
    } catch (CharacterCodingException e) {
      body.drain();
      return 400;
    }
    body.drain();
    report.ifPresent(sound -> hooks.report(launch, sound));
    return 204;
  }
}
