package dev.sessioncontrol.host.internal.threads;

/** Tells the host program's log of failures that no caller is told of. */
public final class Log {
  private static final System.Logger LOGGER = System.getLogger("dev.sessioncontrol");

  private Log() {}

  /** For a failure that costs nothing. The JDK's default handler does not print this level. */
  public static void debug(String message, Throwable cause) {
    LOGGER.log(System.Logger.Level.DEBUG, message, cause);
  }

  /** For a fault in a caller's callback or in an adapter. */
  public static void warn(String message, Throwable cause) {
    LOGGER.log(System.Logger.Level.WARNING, message, cause);
  }
}
