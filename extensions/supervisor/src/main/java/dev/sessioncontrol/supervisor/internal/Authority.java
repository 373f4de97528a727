package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.supervisor.LaunchClaim;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.internal.LaunchTable.Launch;
import java.nio.file.Files;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Grants, checks and retires launches.
 *
 * <p>A launch stands only while its lease, an empty file, exists. The lease is made once, with the
 * launch, so whoever removes it has retired the launch for good: with no lock to wait for, and
 * whatever a hook writes to the registry at the same time.
 */
final class Authority {
  private static final Pattern PANE_KEY = Pattern.compile("[A-Za-z0-9_.:-]{1,200}");
  // Two JVMs work out a start time from the boot time, which moves with the clock.
  private static final long START_SLACK_SECONDS = 5;

  private final StateFolder folder;
  private final Database database;
  private final Tmux tmux;
  private final Processes processes;
  private final SecureRandom random = new SecureRandom();

  Authority(StateFolder folder, Database database, Tmux tmux, Processes processes) {
    this.folder = folder;
    this.database = database;
    this.tmux = tmux;
    this.processes = processes;
  }

  static String checkedPaneKey(String paneKey) {
    if (!PANE_KEY.matcher(paneKey).matches()) {
      throw Checks.badArgument(
          Text.quoted(paneKey)
              + " cannot be a pane key. Use up to 200 letters, digits and characters of _.:-");
    }
    return paneKey;
  }

  /** Records a launch, and returns its variables, which are the only copy of its token. */
  Map<String, String> grant(Transaction store, UUID id, String paneKey) {
    String token = Tokens.create(random);
    store.launches().add(id, Tokens.hash(token), paneKey);
    folder.createEmpty(folder.lease(id));
    return Map.of(
        Variables.TERMINAL,
        id.toString(),
        Variables.PANE_KEY,
        paneKey,
        Variables.TOKEN,
        token,
        Variables.STATE_FOLDER,
        folder.root().toString());
  }

  boolean isLeased(UUID id) {
    return Files.exists(folder.lease(id));
  }

  void retire(UUID id) {
    folder.remove(folder.lease(id));
    Cleanup.attempt(
        "erasing a retired launch", () -> database.run(store -> store.launches().remove(id)));
  }

  void retire(Transaction store, UUID id) {
    folder.remove(folder.lease(id));
    store.launches().remove(id);
  }

  /**
   * Returns the launch that a token belongs to, if it stands. One that is seen to have ended is
   * retired.
   */
  Optional<Launch> standing(String token) {
    String hash = Tokens.hash(token);
    return database.get(store -> store.launches().withHash(hash)).filter(this::stands);
  }

  Optional<SupervisedSession> verify(LaunchClaim claim) {
    return standing(claim.token())
        .filter(Launch::attested)
        .filter(launch -> launch.id().toString().equals(claim.terminal()))
        .filter(launch -> launch.paneKeys().contains(claim.paneKey()))
        .map(launch -> launch.registered().session());
  }

  /** Notes that this process is reading a host terminal's output. */
  void startReading(Transaction store, UUID id) {
    long pid = processes.ownPid();
    store.launches().setReader(id, pid, processes.startOf(pid).orElse(0L));
  }

  private boolean stands(Launch launch) {
    PaneRef pane = launch.registered().pane();
    boolean ended = !isLeased(launch.id());
    if (!ended && pane != null) {
      try {
        ended =
            !processes.isAlive(pane.pid())
                || tmux.panes(pane.socket()).stream()
                    .noneMatch(listed -> listed.ref().equals(pane) && !listed.dead());
      } catch (SessionControlException e) {
        // What cannot be seen is refused, and not retired.
        Failures.log("looking for a launch's pane", e);
        return false;
      }
    }
    // The lease is looked at last, so that a mark that came while tmux was asked counts.
    if (ended || !isLeased(launch.id())) {
      retire(launch.id());
      return false;
    }
    return pane != null || isRead(launch);
  }

  private boolean isRead(Launch launch) {
    return processes
        .startOf(launch.readerPid())
        .filter(start -> Math.abs(start - launch.readerStart()) <= START_SLACK_SECONDS)
        .isPresent();
  }
}
