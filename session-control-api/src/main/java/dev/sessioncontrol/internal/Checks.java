package dev.sessioncontrol.internal;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The argument checks and the failures that several modules share. */
public final class Checks {
  private static final Duration LONGEST_TIMEOUT = Duration.ofDays(365);

  private Checks() {}

  public static SessionControlException badArgument(String message) {
    return SessionControlException.of(Reason.BAD_ARGUMENT, message);
  }

  /** Throws {@code BAD_ARGUMENT} with a message, unless a condition holds. */
  public static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw badArgument(otherwise);
    }
  }

  public static SessionControlException failure(
      Reason reason, String message, @Nullable Throwable cause) {
    return failure(reason, Effect.NONE, message, cause);
  }

  /** Returns the failure of a call that has changed something, or may have. */
  public static SessionControlException failure(
      Reason reason, Effect effect, String message, @Nullable Throwable cause) {
    return SessionControlException.builder(reason, message).effect(effect).cause(cause).build();
  }

  /** Returns the failure of a call whose control was closed while it ran. */
  public static SessionControlException closedMeanwhile() {
    return SessionControlException.of(Reason.CANCELLED, "The SessionControl was closed.");
  }

  /** Throws or returns a failure as the checked exception that a connection's {@code send} has. */
  public static IOException failedSend(SessionControlException failure)
      throws InterruptedException, TimeoutException {
    if (Thread.interrupted()) {
      throw new InterruptedException(failure.getMessage());
    }
    if (failure.reason() == Reason.TIMED_OUT) {
      throw new TimeoutException(failure.getMessage());
    }
    return new IOException(failure.getMessage(), failure);
  }

  public static Duration timeout(Duration timeout) {
    if (timeout.isNegative() || timeout.isZero() || timeout.compareTo(LONGEST_TIMEOUT) > 0) {
      throw badArgument("timeout must be positive and at most a year, but is " + timeout + ".");
    }
    return timeout;
  }

  public static int limit(int limit, int most) {
    if (limit < 1 || limit > most) {
      throw badArgument("limit must be from 1 to " + most + ", but is " + limit + ".");
    }
    return limit;
  }

  /** Reads a path from a setting, whose name is for the error. */
  public static Path path(String setting, String value) {
    try {
      return Path.of(value);
    } catch (InvalidPathException e) {
      throw badArgument(setting + " is not a path that this JVM can use: " + e.getReason() + ".");
    }
  }

  /** The messages never repeat the URL, because a refused one may hold a secret. */
  public static URI baseUrl(URI url) {
    String authority = url.getRawAuthority();
    if (url.getScheme() == null || authority == null) {
      throw badArgument("baseUrl needs a scheme and a host, as in http://127.0.0.1:4096.");
    }
    if (authority.contains("@") || url.getRawQuery() != null || url.getRawFragment() != null) {
      throw badArgument(
          "baseUrl must have no user, password, query or fragment. Pass secrets as credentials.");
    }
    return url;
  }
}
