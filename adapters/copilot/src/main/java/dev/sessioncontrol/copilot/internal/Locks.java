package dev.sessioncontrol.copilot.internal;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.host.internal.process.RunningProcess;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files by which a running Copilot holds a session. */
final class Locks {
  private static final Pattern IN_USE = Pattern.compile("inuse\\.(\\d{1,18})\\.lock");
  private static final Pattern ANY = Pattern.compile("inuse\\..*|\\..*\\.lock|session\\.db-shm");

  private Locks() {}

  /**
   * Returns whether an entry of a session's folder belongs to a process, and not to the session.
   */
  static boolean isLock(String name) {
    return ANY.matcher(name).matches();
  }

  /** Never answers idle, since a resumed session is not locked until its next prompt. */
  static Activity activity(Path folder) {
    for (Path entry : StoreFiles.entries(folder)) {
      Matcher lock = IN_USE.matcher(StoreFiles.name(entry));
      if (lock.matches()
          && StoreFiles.stat(entry)
              .map(StoreFiles::modified)
              .filter(taken -> RunningProcess.stillRuns(Long.parseLong(lock.group(1)), taken))
              .isPresent()) {
        return Activity.BUSY;
      }
    }
    return Activity.UNKNOWN;
  }
}
