package dev.sessioncontrol.server.internal;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** The live connections that callers have opened, by names that cannot be guessed. */
public final class Connections {
  private static final int MOST_OPEN = 16;
  private static final Duration IDLE = Duration.ofMinutes(30);

  private record Open(LiveConnection connection, Future<?> expiry) {}

  private final SessionControl control;
  private final Workers workers;
  private final Semaphore room = new Semaphore(MOST_OPEN);
  private final Map<String, Open> open = new ConcurrentHashMap<>();

  public Connections(SessionControl control, Workers workers) {
    this.control = control;
    this.workers = workers;
  }

  String connect(SessionRef ref) {
    return keep(() -> control.connect(ref));
  }

  String start(HarnessId harness, Path cwd) {
    return keep(() -> control.start(harness, cwd));
  }

  /** Opens a connection if there is room for it, and returns its name. */
  private String keep(Supplier<LiveConnection> opening) {
    if (!room.tryAcquire()) {
      throw SessionControlException.of(
          Reason.IN_USE, MOST_OPEN + " live connections are open already. Close one first.");
    }
    try {
      String name = UUID.randomUUID().toString();
      open.put(name, new Open(opening.get(), expiry(name)));
      return name;
    } catch (RuntimeException e) {
      room.release();
      throw e;
    }
  }

  /** Returns a connection, which counts as using it. */
  LiveConnection named(String name) {
    Open found =
        open.computeIfPresent(
            name,
            (key, was) -> {
              was.expiry().cancel(false);
              return new Open(was.connection(), expiry(name));
            });
    if (found == null) {
      throw Checks.badArgument(
          "connection is not open on this server. Open one with harness.v1.runtimes.resume or"
              + " runtimes.start.");
    }
    return found.connection();
  }

  String send(String name, String text, Duration timeout) {
    try {
      return named(name).send(text, timeout);
    } catch (IOException e) {
      throw lost(Reason.UNREACHABLE, Text.excerpt(String.valueOf(e.getMessage())));
    } catch (TimeoutException e) {
      throw lost(Reason.TIMED_OUT, "The agent did not answer in time.");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw lost(Reason.CANCELLED, "Interrupted while waiting for the agent.");
    }
  }

  /** Returns whether it was open. */
  boolean close(String name) {
    Open found = open.remove(name);
    if (found != null) {
      found.expiry().cancel(false);
      room.release();
      found.connection().close();
    }
    return found != null;
  }

  public void closeAll() {
    open.keySet().forEach(this::close);
  }

  private Future<?> expiry(String name) {
    return workers.after(IDLE, () -> workers.start(() -> close(name)));
  }

  private static SessionControlException lost(Reason reason, String message) {
    return Checks.failure(reason, Effect.UNKNOWN, message, null);
  }
}
