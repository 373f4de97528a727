package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.AdapterFaults;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Notices;
import dev.sessioncontrol.internal.Text;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Keeps a fault in an adapter or a callback from escaping as anything but a described failure. That
 * includes a {@link LinkageError}, as when a host brings another release of an adapter's library.
 */
final class Failures {
  private Failures() {}

  static SessionControlException notFound(SessionRef ref) {
    return SessionControlException.of(
        Reason.NOT_FOUND,
        ref.harness()
            + " has no conversation "
            + Text.quoted(ref.id())
            + ref.profile().map(name -> " in profile " + Text.quoted(name)).orElse("")
            + ".");
  }

  /** Runs a read. Whatever goes wrong in it, the answer is never "absent". */
  static <T> T reading(Supplier<T> read) {
    return described(Reason.STORE_UNREADABLE, read);
  }

  /** Runs a step that sends nothing. A fault in it becomes a failure with this reason. */
  static <T> T described(Reason ofAFault, Supplier<T> step) {
    try {
      return step.get();
    } catch (RuntimeException | LinkageError e) {
      throw describe(e, ofAFault);
    }
  }

  /** Asks for something that the caller's result can do without. */
  static <T> T orElse(T fallback, String doing, Supplier<T> question) {
    try {
      return question.get();
    } catch (RuntimeException | LinkageError e) {
      Log.debug("Failed while " + doing, e);
      return fallback;
    }
  }

  /** Returns a failure with further notices, whose words are added to its message. */
  static SessionControlException withNotices(
      SessionControlException failure, Collection<Notice> more) {
    List<Notice> added =
        more.stream().filter(notice -> !failure.notices().contains(notice)).toList();
    if (added.isEmpty()) {
      return failure;
    }
    String message =
        Text.sentence(failure.getMessage()) + " " + Words.some(Notices.messages(added), " ");
    SessionControlException told =
        SessionControlException.builder(failure.reason(), message)
            .effect(failure.effect())
            .ran(failure.ran().orElse(null))
            .blockers(failure.blockers())
            .notices(Stream.concat(failure.notices().stream(), added.stream()).toList())
            .cause(failure.getCause())
            .build();
    told.setStackTrace(failure.getStackTrace());
    return told;
  }

  static SessionControlException describe(Throwable fault, Reason fallback) {
    if (fault instanceof SessionControlException described) {
      return described;
    }
    Reason reason = Thread.currentThread().isInterrupted() ? Reason.CANCELLED : fallback;
    return Checks.failure(reason, AdapterFaults.describe(fault), fault);
  }

  /** Runs a step whose failure must not cost the caller a result that is already established. */
  static void logging(String doing, Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | LinkageError e) {
      Log.warn("Failed while " + doing, e);
    }
  }
}
