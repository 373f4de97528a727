package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.host.internal.threads.DaemonThreads;
import dev.sessioncontrol.support.internal.WarmPool;
import dev.sessioncontrol.support.internal.http.HttpClients;
import java.util.concurrent.ExecutorService;
import okhttp3.Dispatcher;
import okhttp3.OkHttpClient;

/** Keeps one socket to each gateway between calls, and ends it when idle or closed. Thread-safe. */
final class GatewaySockets implements AutoCloseable {
  private final HttpClients clients = new HttpClients();
  private final WarmPool<GatewayAddress, GatewaySocket> pool = new WarmPool<>();

  // Each open socket keeps one of these threads for reading.
  private final ExecutorService readers = DaemonThreads.pool("openclaw");

  WarmPool<GatewayAddress, GatewaySocket>.Lease lease(GatewayAddress address) {
    return pool.lease(address, () -> open(address));
  }

  @Override
  public void close() {
    pool.close();
    DaemonThreads.stop(readers);
    clients.close();
  }

  private GatewaySocket open(GatewayAddress address) {
    OkHttpClient.Builder client = clients.newClient(address.endpoint().isLoopback());
    return GatewaySocket.open(client.dispatcher(new Dispatcher(readers)).build(), address);
  }
}
