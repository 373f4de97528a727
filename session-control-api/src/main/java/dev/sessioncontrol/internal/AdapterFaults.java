package dev.sessioncontrol.internal;

import static java.util.stream.Collectors.joining;

import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.stream.Stream;

/** Puts into words an exception that an adapter should not have thrown. */
public final class AdapterFaults {
  private static final int DEEPEST_CAUSE = 8;

  private AdapterFaults() {}

  /**
   * Names the exception's class, and any class or method that could not be linked. Other messages
   * are left out, since they may quote a store.
   */
  public static String describe(Throwable fault) {
    String unlinked =
        Stream.iterate(fault, Objects::nonNull, Throwable::getCause)
            .limit(DEEPEST_CAUSE)
            .filter(
                cause ->
                    cause instanceof LinkageError
                        || cause instanceof ClassNotFoundException
                        || cause instanceof ServiceConfigurationError)
            .map(Throwable::getMessage)
            .filter(Objects::nonNull)
            .map(Text::excerpt)
            .collect(joining(": "));
    return "The adapter failed with "
        + fault.getClass().getName()
        + (unlinked.isEmpty() ? "." : ": " + unlinked + ". Check the class path.");
  }
}
