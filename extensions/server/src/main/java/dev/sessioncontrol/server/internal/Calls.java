package dev.sessioncontrol.server.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.MalformedJson;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The calls that their sender has named, so that another request can cancel them. A cancellation is
 * the interrupt that a local caller would send.
 */
public final class Calls {
  private static final int LONGEST_NAME = 128;
  private static final int REMEMBERED = 1024;

  private final Map<String, Thread> running = new HashMap<>();

  /** A cancellation travels apart from its call, and may overtake it. */
  private final Set<String> cancelled = new LinkedHashSet<>();

  static Optional<String> name(JsonObject params) {
    Optional<String> name = params.optionalText("call");
    if (name.isPresent() && name.get().length() > LONGEST_NAME) {
      throw new MalformedJson("call is longer than " + LONGEST_NAME + " characters");
    }
    return name;
  }

  <T> T run(Optional<String> name, Supplier<T> work) {
    name.ifPresent(this::begin);
    try {
      return work.get();
    } finally {
      name.ifPresent(this::end);
    }
  }

  /** Returns whether the call was under way. */
  synchronized boolean cancel(String name) {
    Thread thread = running.get(name);
    if (thread != null) {
      thread.interrupt();
    } else if (cancelled.add(name) && cancelled.size() > REMEMBERED) {
      cancelled.remove(cancelled.iterator().next());
    }
    return thread != null;
  }

  private synchronized void begin(String name) {
    if (cancelled.remove(name)) {
      throw SessionControlException.of(Reason.CANCELLED, "The call was cancelled before it began.");
    }
    if (running.putIfAbsent(name, Thread.currentThread()) != null) {
      throw Checks.badArgument("A call named " + Text.quoted(name) + " is under way already.");
    }
  }

  private synchronized void end(String name) {
    running.remove(name);
  }
}
