package dev.sessioncontrol.cli;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.host.internal.files.UserFolders;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sets up this host's controls from the environment: their cache, further agents and tokens. */
final class LocalSetup {
  private static final Pattern TOKEN_VARIABLE =
      Pattern.compile("SESSION_CONTROL_(?!LAUNCH_TOKEN)([A-Z][A-Z0-9_]*)_TOKEN");

  private final Terminal terminal;
  private final Map<String, String> environment;
  private final Supplier<LocalSessionControl.Builder> builders;
  private boolean usesCache = true;
  private boolean explainsAgents;
  private @Nullable AgentsFile agents;

  LocalSetup(
      Terminal terminal,
      Map<String, String> environment,
      Supplier<LocalSessionControl.Builder> builders) {
    this.terminal = terminal;
    this.environment = environment;
    this.builders = builders;
  }

  /** Has the controls that are opened from now on neither read nor write the search cache. */
  void leaveCacheAlone() {
    usesCache = false;
  }

  /** Has the warning about agents that cannot be used say why, for each. */
  void explainAgents() {
    explainsAgents = true;
  }

  LocalSessionControl.Builder builder() {
    LocalSessionControl.Builder builder = builders.get().environment(environment);
    cacheFolder().ifPresent(builder::cacheFolder);
    agents().adapters().forEach(builder::addAdapter);
    // A token comes from the environment, since anyone on the machine can read an argument.
    environment.forEach(
        (name, value) -> {
          Matcher variable = TOKEN_VARIABLE.matcher(name);
          if (variable.matches() && !value.isBlank()) {
            builder.credentials(
                HarnessId.of(variable.group(1).toLowerCase(Locale.ROOT).replace('_', '-')),
                Credentials.bearer(value));
          }
        });
    return builder;
  }

  /** Reads the file once, and warns of the agents that cannot be used. */
  private AgentsFile agents() {
    if (agents == null) {
      agents = AgentsFile.ofUser(environment);
      List<String> leftOut = agents.leftOut();
      if (explainsAgents) {
        leftOut.forEach(why -> terminal.note("warning: " + why));
      } else if (!leftOut.isEmpty()) {
        terminal.note("warning: Some of the editors' agents are left out. `doctor` says why.");
      }
    }
    return agents;
  }

  /** Every command has it, so that a delete drops its entry. Only a search creates it. */
  private Optional<Path> cacheFolder() {
    try {
      return usesCache ? new UserFolders(environment).ownCache() : Optional.empty();
    } catch (SessionControlException e) {
      // The variable names no path, and no command needs a cache.
      return Optional.empty();
    }
  }
}
