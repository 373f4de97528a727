package dev.sessioncontrol.orchestrator.internal;

import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.watch.Place;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.harness.Home;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One profile of an orchestrator. The root folder is itself the default profile. */
record OrchestratorHome(Path root, String profile) implements Home {
  static final String VARIABLE = "SUPERCODE_ORCHESTRATOR_HOME";
  private static final String DEFAULT_PROFILE = "default";

  private static final Pattern PROFILE = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,254}");

  static Optional<OrchestratorHome> locate(StoreAddress address) {
    return address
        .localHome()
        .or(() -> HomePaths.usual(address.context(), VARIABLE, ".supercode/orchestrator"))
        .map(root -> new OrchestratorHome(root.toAbsolutePath(), profileName(address.profile())));
  }

  /** Returns the name of the profile that a caller means, if it is one that can exist. */
  static String profileName(Optional<String> given) {
    String name = given.orElse(DEFAULT_PROFILE);
    if (!PROFILE.matcher(name).matches()) {
      throw Checks.badArgument(
          "profile "
              + Text.quoted(name)
              + " is not a profile of the orchestrator. A name starts with a letter or a digit, and"
              + " may go on with those, '.', '_' and '-'.");
    }
    return name;
  }

  /** Leaves out the folders that the orchestrator would not make a profile, such as its trash. */
  Stream<OrchestratorHome> profiles() {
    Stream<String> named =
        StoreFiles.folderNames(root.resolve("profiles")).filter(PROFILE.asMatchPredicate());
    return Stream.concat(Stream.of(DEFAULT_PROFILE), named)
        .distinct()
        .map(name -> new OrchestratorHome(root, name));
  }

  Path folder() {
    return profile.equals(DEFAULT_PROFILE) ? root : root.resolve("profiles").resolve(profile);
  }

  Path database() {
    return folder().resolve("state.db");
  }

  Path socket() {
    return root.resolve("orchestrator.sock");
  }

  Path lock() {
    return root.resolve("orchestrator.lock");
  }

  @Override
  public String location() {
    return root.toString();
  }

  /** A save writes every profile, so two cold runs on one root could undo each other. */
  @Override
  public String lockKey() {
    return Folders.real(root).toString();
  }

  /** A save may replace the database. One that is gone shows no ended binding, and so no proof. */
  @Override
  public List<Path> storePaths() {
    return List.of(folder());
  }

  @Override
  public Optional<Path> storeOf(SessionRef ref) {
    return Optional.of(database());
  }

  @Override
  public WatchedStore watched() {
    return WatchedStore.of(
        Place.database(database()), Place.databases(root, "profiles/*/state.db"));
  }

  /** A binding is not resumed: its worker's conversation is. */
  @Override
  public Map<String, String> resumeVariables() {
    return Map.of();
  }

  @Override
  public void checkGeneration(Deadline deadline) {
    BindingStore.read(this, deadline);
  }
}
