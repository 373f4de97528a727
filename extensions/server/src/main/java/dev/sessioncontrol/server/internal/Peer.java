package dev.sessioncontrol.server.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One accepted connection, and its clock: a limit on the request and on the reply, none between.
 */
final class Peer {
  private static final Duration LINGER = Duration.ofSeconds(2);

  private final SocketChannel channel;
  private final Workers workers;
  private final Limits limits;
  private final Memory.Share share;
  private volatile Future<?> alarm;
  private volatile @Nullable Failure whyCutOff;

  Peer(SocketChannel channel, Workers workers, Limits limits, Memory.Share share) {
    this.channel = channel;
    this.workers = workers;
    this.limits = limits;
    this.share = share;
    workers.adopt(channel);
    this.alarm = startClock();
  }

  SocketChannel channel() {
    return channel;
  }

  Memory.Share share() {
    return share;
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

  void replyBegins() {
    closeAfter(limits.transferTimeout());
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
    workers.release(channel);
  }

  private Future<?> startClock() {
    return workers.after(limits.transferTimeout(), () -> cutOff(Failure.tooSlow(limits)));
  }

  private void closeAfter(Duration time) {
    alarm.cancel(false);
    alarm = workers.after(time, () -> Workers.quietly(channel));
  }

  /** Ends the input alone, so that the peer can still be told why. */
  private void cutOff(Failure why) {
    whyCutOff = why;
    Workers.quietly(channel::shutdownInput);
  }
}
