package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.http.HttpClients;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import okhttp3.Dispatcher;
import okhttp3.OkHttpClient;

/** Keeps one socket to each gateway between calls, and ends it when idle or closed. Thread-safe. */
final class GatewaySockets implements AutoCloseable {
  private final HttpClients clients = new HttpClients();
  private final WarmPool<GatewayAddress, GatewaySocket> pool = new WarmPool<>();

  // Each open socket keeps one of these threads for reading.
  private final ExecutorService readers =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          10,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          new DaemonThreads("openclaw"));

  WarmPool<GatewayAddress, GatewaySocket>.Lease lease(GatewayAddress address) {
    return pool.lease(address, () -> GatewaySocket.open(newClient(address), address));
  }

  @Override
  public void close() {
    pool.close();
    DaemonThreads.stop(readers);
    clients.close();
  }

  private OkHttpClient newClient(GatewayAddress address) {
    return clients
        .newClient(address.endpoint().isLoopback())
        .dispatcher(new Dispatcher(readers))
        .build();
  }
}
