package dev.sessioncontrol.supervisor.internal;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.supervisor.LaunchClaim;
import dev.sessioncontrol.supervisor.SupervisedSession;
import dev.sessioncontrol.supervisor.internal.LaunchTable.Launch;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Grants, checks and retires launches.
 *
 * <p>A launch is valid only while its lease, an empty file, exists. The lease is made with the
 * launch and never again, so removing it retires the launch at once and for ever. That needs no
 * lock, and a hook that writes to the registry at the same time cannot undo it.
 */
record Authority(SupervisorFolder folder, Database database, Tmux tmux, Processes processes) {
  private static final Pattern PANE_KEY = Pattern.compile("[A-Za-z0-9_.:-]{1,200}");
  // Two JVMs may differ on a process's start: each counts from the boot time, which moves with the
  // clock.
  private static final long START_SLACK_SECONDS = 5;

  static void checkPaneKey(String paneKey) {
    if (!PANE_KEY.matcher(paneKey).matches()) {
      throw Checks.badArgument(
          Text.quoted(paneKey)
              + " cannot be a pane key. Use up to 200 letters, digits and characters of _.:-");
    }
  }

  /** Records a launch, and returns its variables, which are the only copy of its token. */
  Map<String, String> grant(Transaction store, UUID id, String paneKey) {
    String token = Tokens.create();
    store.launches().add(id, Sha256.of(token), paneKey);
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
   * Returns the launch that a token belongs to, if it is still valid. One that is seen to have
   * ended is retired.
   */
  Optional<Launch> validLaunch(String token) {
    String hash = Sha256.of(token);
    return database.get(store -> store.launches().withHash(hash)).filter(this::isValid);
  }

  Optional<SupervisedSession> verify(LaunchClaim claim) {
    return validLaunch(claim.token())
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

  private boolean isValid(Launch launch) {
    PaneRef pane = launch.registered().pane();
    boolean ended = !isLeased(launch.id());
    if (!ended && pane != null) {
      try {
        ended =
            !processes.isAlive(pane.pid())
                || tmux.panes(pane.socket()).stream()
                    .noneMatch(listed -> listed.ref().equals(pane) && !listed.dead());
      } catch (SessionControlException e) {
        // The pane may still be there, so the claim is refused but the launch is not retired.
        Log.debug("Failed while looking for a launch's pane", e);
        return false;
      }
    }
    // The lease is checked again: the watcher may have removed it while tmux was being asked.
    if (ended || !isLeased(launch.id())) {
      retire(launch.id());
      return false;
    }
    return pane != null || isRead(launch);
  }

  /** Returns whether the host still reads the terminal, and so would notice the agent's end. */
  private boolean isRead(Launch launch) {
    return processes
        .startOf(launch.readerPid())
        .filter(start -> Math.abs(start - launch.readerStart()) <= START_SLACK_SECONDS)
        .isPresent();
  }
}
