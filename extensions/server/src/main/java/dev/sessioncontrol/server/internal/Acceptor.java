package dev.sessioncontrol.server.internal;

import dev.sessioncontrol.host.internal.threads.Lobby;
import dev.sessioncontrol.host.internal.threads.Log;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/**
 * Takes a listener's connections, each on its own thread. One waits in the lobby until its
 * transport lets it in, and only then counts against the limit.
 */
public final class Acceptor {
  public static final int BACKLOG = 256;

  /** How many answered connections may linger at a time. Further ones are just closed. */
  private static final int LINGERING = 64;

  private static final Duration PAUSE = Duration.ofMillis(100);

  /** Speaks one protocol to a peer: one request, one reply. */
  public interface Transport {
    void serve(Peer peer) throws IOException;
  }

  private final ServerSocketChannel listener;
  private final Transport transport;
  private final ServerResources resources;
  private final Lobby<Peer> lobby;
  private final Semaphore places;
  private final Semaphore leaving = new Semaphore(LINGERING);

  public Acceptor(ServerSocketChannel listener, Transport transport, ServerResources resources) {
    this.listener = listener;
    this.transport = transport;
    this.resources = resources;
    this.lobby = new Lobby<>(resources.lobbyGrace(), Peer::turnAway);
    this.places = new Semaphore(resources.maxConnections());
  }

  /** Takes connections until the listener is closed. */
  public void start() {
    resources.workers().start(this::acceptAll);
  }

  private void acceptAll() {
    while (listener.isOpen()) {
      try {
        take(listener.accept());
      } catch (IOException | OutOfMemoryError e) {
        // Closed, or out of file descriptors, threads or memory for now.
        Log.debug("Could not accept a connection", e);
        LockSupport.parkNanos(listener.isOpen() ? PAUSE.toNanos() : 0);
      }
    }
  }

  private void take(SocketChannel channel) {
    Peer peer = new Peer(channel, resources, lobby, places);
    boolean started = false;
    try {
      lobby.enter(peer);
      started = resources.workers().start(() -> serve(peer));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      if (!started) {
        lobby.leave(peer);
        peer.close();
      }
    }
  }

  private void serve(Peer peer) {
    try {
      transport.serve(peer);
    } catch (IOException | RuntimeException e) {
      Log.debug("A connection broke", e);
    } finally {
      // The place is free by the time that the peer sees the end, so it can call again at once.
      peer.giveBack();
      if (leaving.tryAcquire()) {
        peer.linger();
        leaving.release();
      }
      peer.close();
    }
  }
}
