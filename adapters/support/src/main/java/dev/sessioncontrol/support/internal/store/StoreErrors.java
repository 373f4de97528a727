package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.PageCollector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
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

  /** Returns a report that names each failure among a page's problems. */
  public static Consumer<SessionControlException> problemsOf(PageCollector page) {
    return failure -> page.problem(failure.getMessage());
  }

  /** Lists profiles. A broken one is a problem beside the others' rows, unless all are broken. */
  public static <P> void listEach(List<P> profiles, PageCollector page, Consumer<P> list) {
    List<SessionControlException> broken = new ArrayList<>();
    profiles.forEach(profile -> orReport(() -> list.accept(profile), broken::add));
    if (!broken.isEmpty() && broken.size() == profiles.size()) {
      throw broken.get(0);
    }
    broken.forEach(problemsOf(page));
  }
}
