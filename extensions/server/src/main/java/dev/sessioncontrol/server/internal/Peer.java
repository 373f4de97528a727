package dev.sessioncontrol.server.internal;

import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.host.internal.threads.Lobby;
import dev.sessioncontrol.host.internal.threads.Log;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * One accepted connection: its place in the lobby or on the listener, its memory, and its clock.
 * The clock limits the request and the reply, and nothing between.
 */
final class Peer {
  private static final Duration LINGER = Duration.ofSeconds(2);
  private static final int LOOK_AGAIN_MILLIS = 250;

  private interface Transfer {
    int run() throws IOException;
  }

  private final SocketChannel channel;
  private final ServerResources resources;
  private final Lobby<Peer> lobby;
  private final Semaphore places;
  private final Memory.Share share;
  private boolean hasPlace;
  private volatile Future<?> alarm;
  private volatile @Nullable Failure whyCutOff;

  Peer(SocketChannel channel, ServerResources resources, Lobby<Peer> lobby, Semaphore places) {
    this.channel = channel;
    this.resources = resources;
    this.lobby = lobby;
    this.places = places;
    this.share = resources.memory().newShare();
    resources.workers().adopt(channel);
    this.alarm = startClock();
  }

  SocketChannel channel() {
    return channel;
  }

  /**
   * Returns what a peer sends over TCP, which ends when it is cut off. Windows does not wake a read
   * that is already waiting then, so there each is begun anew from time to time.
   */
  InputStream input() throws IOException {
    InputStream input = channel.socket().getInputStream();
    if (!Platform.isWindows()) {
      return input;
    }
    channel.socket().setSoTimeout(LOOK_AGAIN_MILLIS);
    return new InputStream() {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] bytes, int from, int count) throws IOException {
        while (true) {
          try {
            return input.read(bytes, from, count);
          } catch (SocketTimeoutException e) {
            // The clock decides when it has been too long.
          }
        }
      }
    };
  }

  Memory.Share share() {
    return share;
  }

  /** Moves a peer that has shown who it is from the lobby to a place, unless it has one. */
  void admit() throws Failure {
    if (!hasPlace) {
      lobby.leave(this);
      hasPlace = places.tryAcquire();
    }
    if (!hasPlace) {
      throw Failure.busy("The server has " + resources.maxConnections() + " connections already.");
    }
  }

  /** Frees its place and its memory for others. */
  void giveBack() {
    lobby.leave(this);
    places.release(hasPlace ? 1 : 0);
    share.giveBack();
  }

  /** Lets the request grow to a size. A wait for memory is not the peer's time. */
  void makeRoomFor(int bytes) throws Failure {
    if (share.needsTurnToReach(bytes)) {
      requestEnded();
      share.takeTurnToArrive();
      alarm = startClock();
    }
  }

  void turnAway() {
    cutOff(Failure.busy("Too many connections are silent, and this one has been for longest."));
  }

  /** Stops the clock. What was read in too long a time is only a part, and must not be run. */
  void requestEnded() throws Failure {
    alarm.cancel(false);
    Failure failure = whyCutOff;
    if (failure != null) {
      throw failure;
    }
  }

  /** Returns whether the peer will send no more. What it has sent since its request is dropped. */
  boolean hasEndedItsSide() {
    return failsAtOnce(() -> channel.read(ByteBuffer.allocate(16 * 1024)));
  }

  /** Sends bytes if there is room for them, and returns whether the connection is broken. */
  boolean refuses(byte[] bytes) {
    return failsAtOnce(() -> channel.write(ByteBuffer.wrap(bytes)));
  }

  void replyBegins() {
    closeAfter(resources.transferTimeout());
  }

  /** Closing on unread input resets the connection, and the peer may then never see the reply. */
  void linger() {
    closeAfter(LINGER);
    try {
      channel.shutdownOutput();
      ByteBuffer ignored = ByteBuffer.allocate(16 * 1024);
      while (channel.read(ignored) >= 0) {
        ignored.clear();
      }
    } catch (IOException e) {
      // The peer has gone, or its time is up.
    }
  }

  void close() {
    alarm.cancel(false);
    resources.workers().release(channel);
  }

  private boolean failsAtOnce(Transfer transfer) {
    try {
      channel.configureBlocking(false);
      try {
        return transfer.run() < 0;
      } finally {
        channel.configureBlocking(true);
      }
    } catch (IOException e) {
      return true;
    }
  }

  private Future<?> startClock() {
    Duration limit = resources.transferTimeout();
    return resources.workers().after(limit, () -> cutOff(Failure.tooSlow(limit)));
  }

  private void closeAfter(Duration time) {
    alarm.cancel(false);
    alarm = resources.workers().after(time, () -> Log.closing(channel));
  }

  /** Ends the input alone, so that the peer can still be told why. */
  private void cutOff(Failure why) {
    whyCutOff = why;
    Log.closing(channel::shutdownInput);
  }
}
