package dev.sessioncontrol.copilot.internal;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.watch.Place;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import java.nio.file.Path;

/** Where one Copilot CLI keeps its files. */
record CopilotHome(Path folder, HomeEnvironment environment) implements LocalHome {
  static final String VARIABLE = "COPILOT_HOME";

  @Override
  public Path store() {
    return folder.resolve("session-state");
  }

  @Override
  public WatchedStore watched() {
    return WatchedStore.of(Place.folders(store(), "*", "*"));
  }

  Path folderOf(SessionRef ref) {
    return store().resolve(ref.id());
  }
}
