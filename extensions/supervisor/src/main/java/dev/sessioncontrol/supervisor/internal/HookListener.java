package dev.sessioncontrol.supervisor.internal;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.host.internal.threads.Lobby;
import dev.sessioncontrol.supervisor.internal.LaunchTable.Launch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The loopback port to which agents report. A launch token opens this one route and no other. */
final class HookListener implements AutoCloseable {
  static final String TOKEN_HEADER = "X-Session-Control-Launch-Token";
  private static final Pattern ROUTE = Pattern.compile("/hook/([a-z][a-z0-9-]{0,63})");

  private final StateFolder folder;
  private final Authority authority;
  private final Hooks hooks;
  private final ExecutorService threads = Executors.newCachedThreadPool(new DaemonThreads("hooks"));
  private final Lobby<Thread> strangers = new Lobby<>(Thread::interrupt);
  private final Semaphore entering = new Semaphore(1);
  private final HttpServer server;
  private final Path announcement;

  HookListener(StateFolder folder, Authority authority, Hooks hooks, Processes processes) {
    this.folder = folder;
    this.authority = authority;
    this.hooks = hooks;
    try {
      // The JVM's own choice of loopback may be ::1, where the reporters do not look.
      InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
      server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
    } catch (IOException e) {
      throw SessionControlException.builder(
              Reason.UNREACHABLE,
              "No loopback port could be opened for hooks: " + FileErrors.why(e) + ".")
          .cause(e)
          .build();
    }
    announcement = folder.listener(processes.ownPid(), server.getAddress().getPort());
  }

  void start() {
    server.createContext("/", this::answer);
    server.setExecutor(this::begin);
    // The JDK's own thread is a daemon only if the one that starts it is.
    CompletableFuture.runAsync(server::start, threads).join();
    folder.createEmpty(announcement);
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
   * Gives a connection that has begun to speak its thread, and the next one none until that has a
   * place in the lobby. The JDK sets no limit on their number or their time. Interrupting the
   * thread closes its connection.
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
      strangers.enter(Thread.currentThread());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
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
        Failures.log("taking a hook", e);
        status = 503;
      }
      exchange.sendResponseHeaders(status, -1);
    }
  }

  private int take(HttpExchange exchange) throws IOException {
    Optional<Launch> launch =
        Optional.ofNullable(exchange.getRequestHeaders().getFirst(TOKEN_HEADER))
            .flatMap(authority::standing);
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
    } catch (HookBody.TooLarge e) {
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
