package dev.sessioncontrol.support.internal.harness;

import dev.sessioncontrol.internal.Folders;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A home whose store is one folder or database on this machine. */
public interface LocalHome extends Home {
  /** Returns the folder or database that holds the conversations. */
  Path store();

  HomeEnvironment environment();

  @Override
  default String location() {
    return store().toString();
  }

  @Override
  default String lockKey() {
    return Folders.real(store()).toString();
  }

  @Override
  default List<Path> storePaths() {
    return List.of(store());
  }

  @Override
  default Map<String, String> resumeVariables() {
    return environment().forAnyShell();
  }
}
