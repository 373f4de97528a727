package dev.sessioncontrol.host.internal.threads;

import java.io.Closeable;
import java.io.IOException;

/** Tells the host program's log of failures that no caller is told of. */
public final class Log {
  private static final System.Logger LOGGER = System.getLogger("dev.sessioncontrol");

  private Log() {}

  /** For a failure that costs nothing. The JDK's default handler does not print this level. */
  public static void debug(String message, Throwable cause) {
    LOGGER.log(System.Logger.Level.DEBUG, message, cause);
  }

  /** Closes something of which nothing more is wanted, so that a failure costs nothing. */
  public static void closing(Closeable ending) {
    try {
      ending.close();
    } catch (IOException e) {
      debug("Could not clean up", e);
    }
  }

  /** Runs a caller's callback, whose fault must not end the work that it is told of. */
  public static void calling(String callback, Runnable call) {
    try {
      call.run();
    } catch (RuntimeException e) {
      warn(callback + " failed", e);
    }
  }

  /** For a fault in a caller's callback or in an adapter. */
  public static void warn(String message, Throwable cause) {
    LOGGER.log(System.Logger.Level.WARNING, message, cause);
  }
}
