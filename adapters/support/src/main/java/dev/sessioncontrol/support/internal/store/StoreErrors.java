package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.internal.Checks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Describes a store that could not be read. */
public final class StoreErrors {
  private StoreErrors() {}

  public static SessionControlException unreadable(Path path, IOException cause) {
    return Thread.currentThread().isInterrupted()
        ? SessionControlException.of(Reason.CANCELLED, "Interrupted while reading " + path + ".")
        : unreadable(path, FileErrors.why(cause), cause);
  }

  public static SessionControlException unreadable(
      Path path, String why, @Nullable Throwable cause) {
    return Checks.failure(Reason.STORE_UNREADABLE, "Cannot read " + path + ": " + why + ".", cause);
  }

  /** Runs a read, and reports it if it meets something unreadable. Any other failure goes on. */
  public static void orReport(Runnable read, Consumer<SessionControlException> report) {
    try {
      read.run();
    } catch (SessionControlException e) {
      if (e.reason() != Reason.STORE_UNREADABLE) {
        throw e;
      }
      report.accept(e);
    }
  }

  /** Returns what some places hold, and reports each that is unreadable. */
  public static <P, T> List<T> readEach(
      List<P> places, Function<P, Optional<T>> read, Consumer<SessionControlException> report) {
    List<T> found = new ArrayList<>();
    for (P place : places) {
      orReport(() -> read.apply(place).ifPresent(found::add), report);
    }
    return found;
  }

  /**
   * Runs a search that reports the places that it cannot read. If it finds nothing, the first such
   * failure is thrown: a conversation is absent only if every place where it may be was read.
   */
  public static <T> List<T> search(Function<Consumer<SessionControlException>, List<T>> search) {
    List<SessionControlException> doubts = new ArrayList<>();
    List<T> found = search.apply(doubts::add);
    if (found.isEmpty() && !doubts.isEmpty()) {
      throw doubts.get(0);
    }
    return found;
  }

  /** Lists profiles. A broken one is a problem beside the others' rows, unless all are broken. */
  public static <P> void listEach(List<P> profiles, PageRequest request, Consumer<P> list) {
    List<SessionControlException> broken = new ArrayList<>();
    profiles.forEach(profile -> orReport(() -> list.accept(profile), broken::add));
    if (!broken.isEmpty() && broken.size() == profiles.size()) {
      throw broken.get(0);
    }
    broken.forEach(request::report);
  }
}
