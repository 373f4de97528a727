package dev.sessioncontrol.support.internal.http;

import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.Checks;
import java.net.Proxy;
import java.time.Duration;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.internal.concurrent.TaskRunner;
import okhttp3.internal.connection.ConnectionListener;
import org.jspecify.annotations.Nullable;

/**
 * Makes clients that never repeat a request, and whose background threads end on {@link #close}.
 * Thread-safe.
 */
public final class HttpClients implements AutoCloseable {
  private @Nullable OwnTasks tasks;
  private boolean closed;

  /** The client has no timeouts of its own: each caller waits under its deadline. */
  public synchronized OkHttpClient.Builder newClient(boolean loopback) {
    if (closed) {
      throw Checks.closedMeanwhile();
    }
    OkHttpClient.Builder client =
        new OkHttpClient.Builder()
            .proxy(loopback ? Proxy.NO_PROXY : null)
            .retryOnConnectionFailure(false)
            .followRedirects(false)
            .connectTimeout(Duration.ZERO)
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO);
    try {
      tasks = tasks == null ? new OwnTasks() : tasks;
      tasks.serve(client);
    } catch (LinkageError e) {
      Log.debug("OkHttp's internals are out of reach, so it keeps its shared threads.", e);
      client.connectionPool(new ConnectionPool(0, 1, TimeUnit.SECONDS));
    }
    return client;
  }

  /** Call it once the clients' calls and sockets have been ended. */
  @Override
  public synchronized void close() {
    closed = true;
    if (tasks != null) {
      DaemonThreads.stop(tasks.threads);
    }
  }

  /**
   * OkHttp's shared threads outlive their last use by a minute, and keep a plug-in from being
   * unloaded meanwhile. It has no public way to be given others, so all use of its internals is
   * here. A release that differs, or a module path that hides them, only costs that minute.
   */
  private static final class OwnTasks {
    final ThreadPoolExecutor threads;
    private final TaskRunner runner;

    OwnTasks() {
      TaskRunner.RealBackend backend = new TaskRunner.RealBackend(new DaemonThreads("http-tasks"));
      threads = backend.getExecutor();
      // A socket that is ended by the close may still ask for its pool to be tidied.
      threads.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
      runner = new TaskRunner(backend, Logger.getLogger(TaskRunner.class.getName()));
    }

    void serve(OkHttpClient.Builder client) {
      ConnectionPool keepsNone =
          new ConnectionPool(
              0, 1, TimeUnit.SECONDS, runner, ConnectionListener.Companion.getNONE());
      client.taskRunner$okhttp(runner).connectionPool(keepsNone);
    }
  }
}
