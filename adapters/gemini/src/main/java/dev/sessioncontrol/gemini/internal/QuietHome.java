package dev.sessioncontrol.gemini.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.host.internal.files.ScratchHome;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Makes a scratch home one in which Gemini CLI expires nothing, needs no sign-in, and has none of
 * the settings, keys, hooks or extensions of the user, the project or the machine.
 */
final class QuietHome {
  static final String STORE = ".gemini/tmp";
  static final String PROJECT = STORE + "/project";
  static final String REGISTRY = ".gemini/projects.json";

  private static final String SETTINGS =
      """
      {"general": {"sessionRetention": {"enabled": false},
                   "enableAutoUpdate": false, "enableAutoUpdateNotification": false},
       "privacy": {"usageStatisticsEnabled": false},
       "security": {"auth": {"useExternal": true}}}
      """;

  /** Variables that would bring a sandbox, a debugger, a key or other settings back in. */
  private static final Pattern LEFT_OUT =
      Pattern.compile("(GEMINI|GOOGLE|SANDBOX|CLOUD_SHELL|DEBUG).*");

  private QuietHome() {}

  static void furnish(ScratchHome scratch) throws IOException {
    scratch.write(".gemini/settings.json", SETTINGS);
  }

  /** Returns the text that tells Gemini CLI which folder of the store a working folder has. */
  static String registry(Path workingFolder, String name) {
    return registry(Json.object().put(workingFolder.toString(), name));
  }

  static String registry(JsonNode names) {
    return Json.write(Json.object().set("projects", names.isObject() ? names : Json.object()));
  }

  static Map<String, String> environment(ScratchHome scratch, Map<String, String> users) {
    Map<String, String> environment = new HashMap<>(users);
    environment.keySet().removeIf(LEFT_OUT.asMatchPredicate());
    String absent = scratch.folder().resolve("absent.json").toString();
    environment.put(GeminiHome.VARIABLE, scratch.folder().toString());
    // The settings of the machine and of a trusted project outrank ours, and may turn retention on.
    environment.put("GEMINI_CLI_SYSTEM_SETTINGS_PATH", absent);
    environment.put("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", absent);
    environment.put("GEMINI_CLI_TRUST_WORKSPACE", "false");
    environment.put("GEMINI_CLI_NO_RELAUNCH", "true");
    return environment;
  }
}
