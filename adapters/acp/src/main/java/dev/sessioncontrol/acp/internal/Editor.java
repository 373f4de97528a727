package dev.sessioncontrol.acp.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.UserFolders;
import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** An editor that names agents in the user's settings. A project's settings are never read. */
public enum Editor {
  ZED,
  JETBRAINS;

  private static final JsonFactory LENIENT =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();

  /** Returns the agents that can be run, and reports the rest. No report quotes a value. */
  public List<Agent> agents(Map<String, String> environment, Consumer<String> leftOut) {
    UserFolders folders = new UserFolders(environment);
    Path file = settings(folders).orElse(null);
    if (file == null) {
      leftOut.accept(
          "The settings of "
              + word()
              + " cannot be found: "
              + rootVariable()
              + " is no absolute path.");
      return List.of();
    }
    JsonNode entries;
    try {
      entries = entries(file);
    } catch (SessionControlException e) {
      leftOut.accept(e.getMessage());
      return List.of();
    }
    Map<HarnessId, Agent> agents = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> entry : entries.properties()) {
      try {
        Agent agent = agent(entry.getKey(), entry.getValue(), folders);
        Checks.require(
            agents.putIfAbsent(agent.id(), agent) == null,
            "An earlier one has the id " + agent.id() + ". Rename one of them.");
      } catch (SessionControlException e) {
        leftOut.accept(
            "The agent %s in %s is left out. %s"
                .formatted(Text.quoted(entry.getKey()), file, e.getMessage()));
      }
    }
    return List.copyOf(agents.values());
  }

  /** Returns the variable from which {@link #settings} starts. */
  private String rootVariable() {
    if (!Platform.isWindows()) {
      return "HOME";
    }
    return this == JETBRAINS ? "USERPROFILE" : "APPDATA";
  }

  private Optional<Path> settings(UserFolders folders) {
    if (this == JETBRAINS) {
      return folders.absoluteHome().map(home -> home.resolve(".jetbrains/acp.json"));
    }
    Optional<Path> folder =
        switch (Platform.current()) {
          case WINDOWS -> folders.absolute("APPDATA").map(data -> data.resolve("Zed"));
          case MAC -> folders.absoluteHome().map(home -> home.resolve(".config/zed"));
          case UNIX -> folders.absoluteConfig().map(config -> config.resolve("zed"));
        };
    return folder.map(zed -> zed.resolve("settings.json"));
  }

  private static JsonNode entries(Path file) {
    try (JsonParser parser = LENIENT.createParser(StoreFiles.readSettings(file))) {
      JsonNode settings =
          parser.nextToken() == null ? Json.object() : Json.read(parser, key -> true);
      JsonNode entries = settings.path("agent_servers");
      if (parser.nextToken() != null
          || !settings.isObject()
          || !(entries.isObject() || isUnset(entries))) {
        throw StoreErrors.unreadable(file, "it or its agent_servers is not one JSON object", null);
      }
      return entries;
    } catch (IOException e) {
      // The parser's own message quotes the input.
      String where =
          e instanceof JsonProcessingException bad && bad.getLocation() != null
              ? " at line " + bad.getLocation().getLineNr()
              : "";
      throw StoreErrors.unreadable(file, "it is not JSON" + where, null);
    }
  }

  private Agent agent(String name, JsonNode entry, UserFolders folders) {
    String program = Json.text(entry.path("command"));
    if (program == null) {
      throw Checks.badArgument(
          "It has no command, as when the editor installs it. Name it by its command yourself.");
    }
    JsonNode arguments = entry.path("args");
    JsonNode env = entry.path("env");
    Checks.require(arguments.isArray() || isUnset(arguments), "Its args are not a list.");
    Checks.require(env.isObject() || isUnset(env), "Its env is not an object.");
    List<String> command = new ArrayList<>(List.of(folders.withHome(program)));
    arguments.forEach(argument -> command.add(text(argument)));
    Map<String, String> variables = new HashMap<>();
    env.properties()
        .forEach(variable -> variables.put(variable.getKey(), text(variable.getValue())));
    return new Agent(idFor(name), command, variables, /* reads= */ false);
  }

  private HarnessId idFor(String name) {
    String words = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", " ").strip();
    Checks.require(!words.isEmpty(), "Its name has no ASCII letter or digit to make an id of.");
    return HarnessId.of(word() + "-" + words.replace(' ', '-'));
  }

  private String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static String text(JsonNode value) {
    Checks.require(value.isTextual(), "Its args and env may hold only strings.");
    return value.textValue();
  }

  private static boolean isUnset(JsonNode value) {
    return value.isMissingNode() || value.isNull();
  }
}
