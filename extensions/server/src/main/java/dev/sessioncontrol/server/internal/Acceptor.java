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
  public abstract static class Transport {
    abstract void serve(Peer peer, Admission admission) throws IOException;
  }

  /** A peer's way from the lobby to one of the listener's places. */
  final class Admission {
    private final Peer peer;
    private boolean granted;

    private Admission(Peer peer) {
      this.peer = peer;
    }

    /** Gives a place to a peer that has shown who it is, unless it has one. */
    void grant() throws Failure {
      if (!granted) {
        lobby.leave(peer);
        granted = places.tryAcquire();
      }
      if (!granted) {
        throw Failure.busy("The server has " + limits.maxConnections() + " connections already.");
      }
    }

    private void end() {
      lobby.leave(peer);
      places.release(granted ? 1 : 0);
    }
  }

  private final ServerSocketChannel listener;
  private final Transport transport;
  private final Workers workers;
  private final Limits limits;
  private final Memory memory;
  private final Lobby<Peer> lobby;
  private final Semaphore places;
  private final Semaphore leaving = new Semaphore(LINGERING);

  public Acceptor(
      ServerSocketChannel listener,
      Transport transport,
      Workers workers,
      Limits limits,
      Memory memory) {
    this.listener = listener;
    this.transport = transport;
    this.workers = workers;
    this.limits = limits;
    this.memory = memory;
    this.lobby = new Lobby<>(limits.lobbyGrace(), Peer::turnAway);
    this.places = new Semaphore(limits.maxConnections());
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
        take(listener.accept());
      } catch (IOException | OutOfMemoryError e) {
        // Closed, or out of file descriptors, threads or memory for now.
        Log.debug("Could not accept a connection", e);
        LockSupport.parkNanos(listener.isOpen() ? PAUSE.toNanos() : 0);
      }
    }
  }

  private void take(SocketChannel channel) {
    Peer peer = new Peer(channel, workers, limits, memory.newShare());
    boolean started = false;
    try {
      lobby.enter(peer);
      started = workers.start(() -> serve(peer));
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
    Admission admission = new Admission(peer);
    try {
      transport.serve(peer, admission);
    } catch (IOException | RuntimeException e) {
      Log.debug("A connection broke", e);
    } finally {
      // The place is free by the time that the peer sees the end, so it can call again at once.
      admission.end();
      peer.share().giveBack();
      if (leaving.tryAcquire()) {
        peer.linger();
        leaving.release();
      }
      peer.close();
    }
  }
}
