package dev.sessioncontrol.server.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.Future;

/**
 * One accepted connection, and its clock: a limit on the request and on the reply, none between.
 */
final class Peer {
  private static final Duration LINGER = Duration.ofSeconds(2);

  private final SocketChannel channel;
  private final Workers workers;
  private final Limits limits;
  private volatile Future<?> alarm;
  private volatile boolean late;

  Peer(SocketChannel channel, Workers workers, Limits limits) {
    this.channel = channel;
    this.workers = workers;
    this.limits = limits;
    workers.adopt(channel);
    this.alarm = workers.after(limits.transferTimeout(), this::cutOff);
  }

  SocketChannel channel() {
    return channel;
  }

  /** Stops the clock. What was read in too long a time is only a part, and must not be run. */
  void requestEnded() throws Failure {
    alarm.cancel(false);
    if (late) {
      throw Failure.tooSlow(limits);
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

  private void closeAfter(Duration time) {
    alarm.cancel(false);
    alarm = workers.after(time, () -> Workers.quietly(channel));
  }

  /** Ends the input alone, so that the peer can still be told why. */
  private void cutOff() {
    late = true;
    Workers.quietly(channel::shutdownInput);
  }
}
