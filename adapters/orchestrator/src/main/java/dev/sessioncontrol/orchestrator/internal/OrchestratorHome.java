package dev.sessioncontrol.orchestrator.internal;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The orchestrator's root folder, which is also its default profile. */
record OrchestratorHome(Path root) {
  static final String VARIABLE = "SUPERCODE_ORCHESTRATOR_HOME";
  static final String DEFAULT_PROFILE = "default";

  private static final Pattern PROFILE = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,254}");

  static Optional<OrchestratorHome> locate(HarnessContext context, Optional<Path> configured) {
    return configured
        .or(() -> context.pathVariable(VARIABLE))
        .or(
            () ->
                context.userHome().map(home -> home.resolve(".supercode").resolve("orchestrator")))
        .map(root -> new OrchestratorHome(root.toAbsolutePath()));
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
  List<String> profiles() {
    Stream<String> named =
        StoreFiles.folderNames(root.resolve("profiles")).filter(PROFILE.asMatchPredicate());
    return Stream.concat(Stream.of(DEFAULT_PROFILE), named).distinct().toList();
  }

  BindingStore store(String profile) {
    return new BindingStore(
        profile,
        profile.equals(DEFAULT_PROFILE) ? root : root.resolve("profiles").resolve(profile));
  }

  Path socket() {
    return root.resolve("orchestrator.sock");
  }

  Path lock() {
    return root.resolve("orchestrator.lock");
  }

  /** Returns the folder that exists while a daemon is taking the lock. */
  Path lockGuard() {
    return root.resolve("orchestrator.acquire");
  }
}
