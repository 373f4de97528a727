package dev.sessioncontrol.server.internal;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** Interrupts the thread that started it once the sender of its call has gone. */
final class CallerWatch {
  private static final Duration INTERVAL = Duration.ofMillis(500);

  private final Thread call = Thread.currentThread();
  private final Workers workers;
  private final Presence sender;
  private Future<?> nextLook = CompletableFuture.completedFuture(null);
  private boolean ended;

  CallerWatch(Workers workers, Presence sender) {
    this.workers = workers;
    this.sender = sender;
  }

  /** A look may have to wait for a stream, so it is not left to the timer's one thread. */
  synchronized void start() {
    nextLook = workers.after(INTERVAL, () -> workers.start(this::look));
  }

  /** Once this returns, the watch neither interrupts nor touches the transport. */
  synchronized void end() {
    ended = true;
    nextLook.cancel(false);
  }

  private synchronized void look() {
    if (ended) {
      return;
    }
    if (sender.isGone()) {
      call.interrupt();
    } else {
      start();
    }
  }
}
