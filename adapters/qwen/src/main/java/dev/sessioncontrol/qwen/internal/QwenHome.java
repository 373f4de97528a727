package dev.sessioncontrol.qwen.internal;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.sessioncontrol.host.internal.watch.Place;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.HomeEnvironment;
import dev.sessioncontrol.support.internal.harness.HomePaths;
import dev.sessioncontrol.support.internal.harness.LocalHome;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Where one Qwen Code keeps its things.
 *
 * @param folder has the settings, the register of open conversations and the history of files
 * @param runtime has the conversations. Usually it is the same folder
 */
record QwenHome(Path folder, Path runtime, HomeEnvironment environment) implements LocalHome {
  static final String HOME_VARIABLE = "QWEN_HOME";
  static final String RUNTIME_VARIABLE = "QWEN_RUNTIME_DIR";
  private static final String RUNTIME_SETTING = "runtimeOutputDir";
  private static final String PROJECTS = "projects";

  static Optional<QwenHome> locate(HarnessContext context, Optional<Path> configured) {
    Optional<Path> usual =
        variable(context, HOME_VARIABLE)
            .or(() -> context.userHome().map(home -> home.resolve(".qwen")));
    return configured
        .map(given -> HomePaths.above(PROJECTS, given.toAbsolutePath()))
        .or(() -> usual)
        .map(folder -> at(folder, HomePaths.isUsual(folder, usual), context));
  }

  @Override
  public Path store() {
    return runtime.resolve(PROJECTS);
  }

  @Override
  public WatchedStore watched() {
    String chats = "*/" + Chat.CHATS;
    return WatchedStore.of(
        Place.conversations(store(), chats + "/*", Chat.EXTENSION),
        Place.conversations(store(), chats + "/" + Chat.ARCHIVE + "/*", Chat.EXTENSION),
        Place.files(store(), "*/session-organization.v1.json"));
  }

  /** Returns the folder with the earlier versions of the files that a conversation edited. */
  Path fileHistory(String id) {
    return folder.resolve("file-history").resolve(id);
  }

  /** Returns the variables of a door, which reports to nobody and stays one process. */
  Map<String, String> doorVariables() {
    Map<String, String> variables = new HashMap<>(environment.variables());
    // The launcher would take these for its arguments, in place of ours.
    variables.remove("QWEN_CODE_RELAUNCH_ARGS");
    variables.put("QWEN_CODE_NO_RELAUNCH", "true");
    variables.put("QWEN_SANDBOX", "false");
    variables.put("QWEN_CODE_DISABLE_CRON", "1");
    variables.put("QWEN_TELEMETRY_ENABLED", "false");
    variables.put("QWEN_USAGE_STATISTICS_ENABLED", "false");
    return variables;
  }

  /** Both variables are pinned, since a project's own settings could move the store otherwise. */
  private static QwenHome at(Path folder, boolean isUsual, HarnessContext context) {
    // The variable belongs to the environment's own home, not to another that was configured.
    Path runtime =
        variable(context, RUNTIME_VARIABLE)
            .filter(path -> isUsual)
            .or(() -> runtimeSetting(folder, context))
            .orElse(folder);
    Map<String, String> pinned =
        Map.of(HOME_VARIABLE, folder.toString(), RUNTIME_VARIABLE, runtime.toString());
    return new QwenHome(folder, runtime, HomeEnvironment.pin(context, pinned, isUsual));
  }

  private static Optional<Path> variable(HarnessContext context, String name) {
    return context
        .variable(name)
        .map(value -> HomePaths.expand(name, value, context.userHome()).toAbsolutePath());
  }

  /** A relative folder lies in each project, and there is no list of those. */
  private static Optional<Path> runtimeSetting(Path folder, HarnessContext context) {
    Path file = folder.resolve("settings.json");
    String text = StoreFiles.readSettings(file);
    if (!text.contains(RUNTIME_SETTING)) {
      return Optional.empty();
    }
    try {
      JsonNode settings =
          JsonMapper.builder().enable(JsonReadFeature.ALLOW_JAVA_COMMENTS).build().readTree(text);
      return Optional.ofNullable(Json.text(settings.path("advanced").path(RUNTIME_SETTING)))
          .map(value -> HomePaths.expand(RUNTIME_SETTING, value, context.userHome()))
          .filter(Path::isAbsolute);
    } catch (IOException e) {
      // The parser's words would quote the file, which may hold keys.
      throw StoreErrors.unreadable(file, "it is not JSON, so the store's place is not known", null);
    }
  }
}
