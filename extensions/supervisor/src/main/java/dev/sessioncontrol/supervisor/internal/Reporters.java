package dev.sessioncontrol.supervisor.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.support.internal.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Makes a harness report its hooks, for one launch. None of the user's settings files is changed.
 */
record Reporters(SupervisorFolder folder) {
  private static final String CLAUDE_SETTINGS = "claude-code-settings.json";
  private static final String CLAUDE_PLUGIN = ".claude-plugin/plugin.json";
  private static final String SETTINGS = "--settings";
  private static final String OPENCODE_PLUGIN = "opencode-plugin.js";
  private static final String OPENCODE_CONFIG = "OPENCODE_CONFIG_CONTENT";

  void install() {
    Stream.of("report.sh", CLAUDE_SETTINGS, CLAUDE_PLUGIN, OPENCODE_PLUGIN).forEach(folder::script);
  }

  /**
   * Returns the arguments that go before the caller's. Claude Code reads only the last {@code
   * --settings}, so beside the caller's own, the same hooks come as a plugin. Merging the two would
   * copy the caller's keys, and move the folder that the paths in those settings start from.
   */
  List<String> arguments(HarnessId harness, List<String> callers) {
    if (!harness.equals(HarnessId.CLAUDE_CODE)) {
      return List.of();
    }
    Path hooks = folder.script(CLAUDE_SETTINGS);
    return callers.stream()
            .anyMatch(word -> word.equals(SETTINGS) || word.startsWith(SETTINGS + "="))
        // As one word, since some releases would take the words after it for more folders.
        ? List.of("--plugin-dir=" + hooks.getParent())
        : List.of(SETTINGS, hooks.toString());
  }

  /** Returns the variables to set. */
  Map<String, String> environment(HarnessId harness, Map<String, String> given) {
    if (!harness.equals(HarnessId.OPENCODE)) {
      return Map.of();
    }
    ObjectNode config = openCodeConfig(given.getOrDefault(OPENCODE_CONFIG, ""));
    ArrayNode plugins = config.withArrayProperty("plugin");
    String plugin = folder.script(OPENCODE_PLUGIN).toUri().toString();
    if (plugins.valueStream().noneMatch(listed -> listed.asText().equals(plugin))) {
      plugins.add(plugin);
    }
    return Map.of(OPENCODE_CONFIG, Json.write(config));
  }

  private static ObjectNode openCodeConfig(String text) {
    JsonNode config = text.isBlank() ? Json.object() : Json.parse(text);
    if (config.isMissingNode()) {
      config = withComments(text);
    }
    if (config instanceof ObjectNode object
        && (!object.has("plugin") || object.get("plugin").isArray())) {
      return object;
    }
    throw Checks.badArgument(
        OPENCODE_CONFIG
            + " must be a JSON object whose plugin, if any, is a list, so that the hook plugin can"
            + " be added.");
  }

  private static JsonNode withComments(String text) {
    try {
      return JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build()
          .readTree(text);
    } catch (JsonProcessingException e) {
      // The parser's message would quote the config, which holds keys.
      return MissingNode.getInstance();
    }
  }
}
