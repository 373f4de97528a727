package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.core.internal.Router.Route;
import dev.sessioncontrol.internal.TestedVersions;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Asks what is behind a door for its version. Whatever goes wrong, there is just no notice. */
final class VersionCheck {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(15);

  /** What a batch has learnt, so that a program which is slow to tell its version is asked once. */
  private static final class Learnt {
    boolean settled;
    Optional<Notice> notice = Optional.empty();
  }

  private VersionCheck() {}

  static Optional<Notice> notice(Route route, Batch batch, Deadline deadline) {
    Deadline brief =
        deadline.remaining().compareTo(LONGEST_WAIT) < 0 ? deadline : Deadline.after(LONGEST_WAIT);
    Supplier<Optional<Notice>> ask =
        () ->
            route
                .attempt()
                .version(brief)
                .flatMap(found -> TestedVersions.notice(route.adapter(), found));
    List<Object> asked = List.of(route.store(), route.door(), route.mutation().baseUrl());
    Learnt learnt = batch.once(Learnt.class, asked, Learnt::new);
    synchronized (learnt) {
      if (!learnt.settled) {
        // An item whose door has used up its time may get no answer, so the next one asks again.
        learnt.settled = !deadline.expired();
        learnt.notice = Failures.orElse(Optional.empty(), "asking for a version", ask);
      }
      return learnt.notice;
    }
  }
}
