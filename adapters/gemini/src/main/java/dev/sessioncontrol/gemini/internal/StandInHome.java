package dev.sessioncontrol.gemini.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.host.internal.files.ScratchHome;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A home and a working folder in which Gemini CLI finds one project with one conversation, and none
 * of the user's settings, keys, hooks or extensions. The project's folder is a link.
 *
 * @param entry the link by which Gemini CLI finds the conversation
 */
record StandInHome(ScratchHome scratch, String entry) {
  /** The file that Gemini CLI reads as the project's one conversation. */
  static final String GATE = "gate";

  private static final String PROJECT = ".gemini/tmp/project";
  private static final String REGISTRY = ".gemini/projects.json";
  private static final String WORK = "work";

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

  static StandInHome furnish(ScratchHome scratch, String id) throws IOException {
    String entry = "stand-in/chats/session-0-" + ChatFile.shortId(id) + ".jsonl";
    StandInHome home = new StandInHome(scratch, entry);
    home.register("project");
    scratch.write(".gemini/settings.json", SETTINGS);
    // Ends the search for a .env, which would go on into the shared temporary folder.
    scratch.write(WORK + "/.env", "");
    scratch.link(entry, scratch.folder().resolve(GATE));
    scratch.link(PROJECT, scratch.folder().resolve("stand-in"));
    return home;
  }

  /** Returns the least that Gemini CLI lists as a conversation. */
  static String conversation(String id) {
    ObjectNode header = Json.object().put("sessionId", id).put("projectHash", "0");
    ObjectNode prompt = Json.object().put("id", "0").put("type", "user").put("content", id);
    return Json.write(header) + "\n" + Json.write(prompt) + "\n";
  }

  /** The gate answers once, so a second read must find nothing rather than wait for ever. */
  void unlinkGate() throws IOException {
    scratch.link(entry, scratch.folder().resolve("absent"));
  }

  Path workingFolder() {
    return scratch.folder().resolve(WORK);
  }

  /** Puts a real project in the place of the stand-in. */
  void leadTo(Path project, Deadline deadline) throws IOException {
    // A chore of the start-up that is running late must not claim the real folder for itself.
    register("elsewhere");
    while (StoreFiles.exists(scratch.folder().resolve(REGISTRY + ".lock"))) {
      deadline.pause(Duration.ofMillis(10), "waiting for Gemini CLI to start");
    }
    scratch.link(PROJECT, project);
  }

  Map<String, String> environment(Map<String, String> users) {
    Map<String, String> environment = new HashMap<>(users);
    environment.keySet().removeIf(LEFT_OUT.asMatchPredicate());
    String absent = scratch.folder().resolve("absent.json").toString();
    environment.put(GeminiHome.VARIABLE, scratch.folder().toString());
    // The machine's settings outrank ours, and may turn retention on.
    environment.put("GEMINI_CLI_SYSTEM_SETTINGS_PATH", absent);
    environment.put("GEMINI_CLI_SYSTEM_DEFAULTS_PATH", absent);
    environment.put("GEMINI_CLI_NO_RELAUNCH", "true");
    return environment;
  }

  /** Tells Gemini CLI which folder of the store belongs to the working folder. */
  private void register(String name) throws IOException {
    ObjectNode registry = Json.object();
    registry.putObject("projects").put(workingFolder().toString(), name);
    scratch.write(name + ".json", Json.write(registry));
    scratch.link(REGISTRY, scratch.folder().resolve(name + ".json"));
  }
}
