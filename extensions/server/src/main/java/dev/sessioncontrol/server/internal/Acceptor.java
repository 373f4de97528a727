package dev.sessioncontrol.server.internal;

import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** Takes a listener's connections, each on its own thread, up to the limit. */
public final class Acceptor {
  public static final int BACKLOG = 256;

  /** How many connections past the limit are told so at a time. Further ones are just closed. */
  private static final int REFUSALS = 64;

  private static final Duration PAUSE = Duration.ofMillis(100);

  /** Speaks one protocol to a peer: one request, one reply. */
  public abstract static class Transport {
    abstract void serve(Peer peer) throws IOException;

    abstract void refuse(Peer peer, Failure failure) throws IOException;
  }

  private final ServerSocketChannel listener;
  private final Transport transport;
  private final Workers workers;
  private final Limits limits;
  private final Semaphore served;
  private final Semaphore leaving = new Semaphore(REFUSALS);

  public Acceptor(
      ServerSocketChannel listener, Transport transport, Workers workers, Limits limits) {
    this.listener = listener;
    this.transport = transport;
    this.workers = workers;
    this.limits = limits;
    this.served = new Semaphore(limits.maxConnections());
  }

  public void start() {
    workers.start(this::acceptAll);
  }

  public void close() {
    Workers.quietly(listener);
  }

  private void acceptAll() {
    while (listener.isOpen()) {
      try {
        admit(listener.accept());
      } catch (IOException e) {
        // Closed, or out of file descriptors for now.
        Workers.log("Could not accept a connection", e);
        LockSupport.parkNanos(listener.isOpen() ? PAUSE.toNanos() : 0);
      }
    }
  }

  private void admit(SocketChannel channel) {
    Peer peer = new Peer(channel, workers, limits);
    boolean started =
        served.tryAcquire()
            ? workers.start(() -> serve(peer))
            : leaving.tryAcquire() && workers.start(() -> refuse(peer));
    if (!started) {
      peer.close();
    }
  }

  private void serve(Peer peer) {
    try {
      transport.serve(peer);
    } catch (IOException | RuntimeException e) {
      Workers.log("A connection broke", e);
    } finally {
      // The place is free by the time that the peer sees the end, so it can call again at once.
      served.release();
      if (leaving.tryAcquire()) {
        seeOff(peer);
      } else {
        peer.close();
      }
    }
  }

  private void refuse(Peer peer) {
    try {
      transport.refuse(peer, Failure.tooMany(limits));
    } catch (IOException e) {
      Workers.log("A connection broke", e);
    } finally {
      seeOff(peer);
    }
  }

  private void seeOff(Peer peer) {
    peer.linger();
    peer.close();
    leaving.release();
  }
}
