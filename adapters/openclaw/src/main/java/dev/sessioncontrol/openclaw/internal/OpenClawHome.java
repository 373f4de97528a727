package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.internal.Environment;
import dev.sessioncontrol.internal.Tilde;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** OpenClaw's state folder and its config, found by OpenClaw's rules. One serves one call. */
final class OpenClawHome {
  static final String FOLDER_VARIABLE = "OPENCLAW_STATE_DIR";
  static final String BASE_VARIABLE = "OPENCLAW_HOME";
  static final String CONFIG_VARIABLE = "OPENCLAW_CONFIG_PATH";

  private static final String STORE_LAYOUT = "/{agentId}/sessions/sessions.json";

  private final HarnessContext context;
  private final Path folder;
  private @Nullable Config config;
  private @Nullable OpenClawVariables variables;

  private OpenClawHome(HarnessContext context, Path folder) {
    this.context = context;
    this.folder = folder;
  }

  /** A configured home is the state folder. Returns nothing if the user has no home either. */
  static Optional<OpenClawHome> locate(HarnessContext context, Optional<Path> configured) {
    return configured
        .map(Path::toAbsolutePath)
        .or(() -> pathVariable(context, FOLDER_VARIABLE))
        .or(() -> base(context).map(base -> usualOrFormer(base, ".openclaw", ".clawdbot")))
        .map(folder -> new OpenClawHome(context, folder));
  }

  Path folder() {
    return folder;
  }

  /** Returns what leads another shell to this state folder, its config and its conversations. */
  Map<String, String> forAnyShell() {
    Map<String, String> variables = new HashMap<>(Map.of(FOLDER_VARIABLE, folder.toString()));
    pathVariable(context, CONFIG_VARIABLE)
        .ifPresent(file -> variables.put(CONFIG_VARIABLE, file.toString()));
    // A path in the config may start with a tilde, which stands for this.
    context
        .variable(BASE_VARIABLE)
        .flatMap(named -> base(context))
        .ifPresent(base -> variables.put(BASE_VARIABLE, base.toString()));
    return variables;
  }

  Config config() {
    if (config == null) {
      Path file =
          pathVariable(context, CONFIG_VARIABLE)
              .orElseGet(() -> usualOrFormer(folder, "openclaw.json", "clawdbot.json"));
      config = new Config(file, variables());
    }
    return config;
  }

  OpenClawVariables variables() {
    if (variables == null) {
      variables = new OpenClawVariables(context, folder.resolve(".env"));
    }
    return variables;
  }

  /** Returns the folder that has a folder for each agent. */
  Path agents() {
    String moved = config().text("session", "store").orElse(null);
    if (moved == null) {
      return folder.resolve("agents");
    }
    String template = moved.replace(File.separatorChar, '/');
    if (!template.endsWith("/agents" + STORE_LAYOUT) || !isAnchored(template)) {
      throw StoreErrors.unreadable(
          folder,
          "session.store in its config moves the conversations to a layout that is not known here."
              + " Give the gateway's address as baseUrl",
          null);
    }
    return expand(template.substring(0, template.length() - STORE_LAYOUT.length()), base(context));
  }

  private static boolean isAnchored(String path) {
    return Tilde.belowHome(path).isPresent() || new File(path).isAbsolute();
  }

  /** OpenClaw puts HOME before the profile on Windows too. */
  private static Optional<Path> base(HarnessContext context) {
    Environment environment = new Environment(context.environment());
    return context
        .variable(BASE_VARIABLE)
        .map(value -> expand(value.strip(), environment.shellHome()))
        .or(environment::shellHome);
  }

  private static Optional<Path> pathVariable(HarnessContext context, String name) {
    return context.variable(name).map(value -> expand(value.strip(), base(context)));
  }

  private static Path expand(String path, Optional<Path> tilde) {
    return HomePaths.expand("One of OpenClaw's settings", path, tilde).toAbsolutePath();
  }

  /** OpenClaw goes on using what it made under its former name, until the usual one is there. */
  private static Path usualOrFormer(Path parent, String usual, String former) {
    boolean onlyFormer =
        !StoreFiles.exists(parent.resolve(usual)) && StoreFiles.exists(parent.resolve(former));
    return parent.resolve(onlyFormer ? former : usual);
  }
}
