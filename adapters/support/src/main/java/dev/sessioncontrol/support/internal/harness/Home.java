package dev.sessioncontrol.support.internal.harness;

import dev.sessioncontrol.Proof;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Deadline;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One installation's conversations: where they are, and what makes a program use that place. */
public interface Home {
  /** Returns the folder, file or URL of the store, to be shown. */
  String location();

  /** Returns a key that is the same for every spelling of this store and every door to it. */
  String lockKey();

  /** See {@link Attempt#storePaths}. */
  List<Path> storePaths();

  /** Returns the variables that lead a resume command here from any shell. */
  Map<String, String> resumeVariables();

  /**
   * Names the files that a listing reads, so that their changes wake a watch. By default there are
   * none, as for a server, and the store is polled.
   */
  default WatchedStore watched() {
    return WatchedStore.polled();
  }

  /**
   * Returns the file or folder without which a conversation's absence does not show that it was
   * deleted. By default that is the first of the store's paths.
   */
  default Optional<Path> storeOf(SessionRef ref) {
    return storePaths().stream().findFirst();
  }

  /** Says what a proof from here rests on: the store itself, unless the harness is asked. */
  default Proof.Source source() {
    return Proof.Source.STORE;
  }

  /**
   * Refuses a store that a later release of the harness has upgraded. It is asked by a probe and
   * before every change.
   *
   * @throws SessionControlException {@code STORE_UNREADABLE}
   */
  default void checkGeneration(Deadline deadline) {}
}
