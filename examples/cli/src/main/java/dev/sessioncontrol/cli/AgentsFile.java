package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.acp.AcpAdapter;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.UserFolders;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.MalformedJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The ACP agents that the user has named. Their commands are run, so the file has one place, in the
 * user's configuration, and no option or relative path leads to another.
 */
final class AgentsFile {
  private static final int FORMAT_VERSION = 1;
  private static final int LARGEST_FILE = 1024 * 1024;

  private final Map<String, String> environment;
  private final Map<HarnessId, AcpAdapter> adapters = new LinkedHashMap<>();
  private final List<String> leftOut = new ArrayList<>();

  private AgentsFile(Map<String, String> environment) {
    this.environment = environment;
  }

  /**
   * Reads and checks the whole file, if there is one. No agent is started.
   *
   * @throws SessionControlException {@code BAD_ARGUMENT}, naming the file and what is wrong in it
   */
  static AgentsFile ofUser(Map<String, String> environment) {
    AgentsFile agents = new AgentsFile(environment);
    place(environment).filter(Files::exists).ifPresent(agents::read);
    return agents;
  }

  Collection<AcpAdapter> adapters() {
    return adapters.values();
  }

  /** Returns a sentence for each of the editors' entries and files that cannot be used. */
  List<String> leftOut() {
    return leftOut;
  }

  private static Optional<Path> place(Map<String, String> environment) {
    try {
      return new UserFolders(environment)
          .absoluteConfig()
          .map(config -> config.resolve("session-control/agents.json"));
    } catch (SessionControlException e) {
      // The variable names no path, so there is no file.
      return Optional.empty();
    }
  }

  private void read(Path file) {
    try {
      if (!Files.isRegularFile(file) || Files.size(file) > LARGEST_FILE) {
        throw new MalformedJson("it is not a regular file of at most 1 MiB");
      }
      addAll(JsonObject.of(JsonValues.parse(Files.readAllBytes(file)), "its content"));
    } catch (IOException e) {
      throw Cli.invalid("The agents file " + file + " cannot be read: " + FileErrors.why(e) + ".");
    } catch (MalformedJson e) {
      throw Cli.invalid("The agents file " + file + " cannot be used: " + e.getMessage());
    }
  }

  private void addAll(JsonObject json) {
    int version = json.integer("format_version");
    if (version != FORMAT_VERSION) {
      throw new MalformedJson(
          "it has format_version %s, and this release reads %s".formatted(version, FORMAT_VERSION)
              + (version > FORMAT_VERSION ? ". Upgrade session-control." : ""));
    }
    List<JsonObject> agents = json.optionalObjects("agents", entry -> entry);
    List<JsonObject> editors = json.optionalObjects("editors", entry -> entry);
    json.refuseOtherKeys();
    addEach("agent", agents, this::addAgent);
    addEach("editor", editors, this::addEditor);
  }

  private static void addEach(String what, List<JsonObject> entries, Consumer<JsonObject> add) {
    for (int i = 0; i < entries.size(); i++) {
      try {
        add.accept(entries.get(i));
        entries.get(i).refuseOtherKeys();
      } catch (MalformedJson | SessionControlException e) {
        throw new MalformedJson(what + " " + (i + 1) + ": " + e.getMessage());
      }
    }
  }

  private void addAgent(JsonObject entry) {
    HarnessId id = HarnessId.of(entry.text("id"));
    List<String> command = new ArrayList<>(entry.texts("command"));
    if (!command.isEmpty()) {
      command.set(0, new UserFolders(environment).withHome(command.get(0)));
    }
    Map<String, String> variables = new HashMap<>();
    entry
        .optionalObject("env")
        .ifPresent(env -> env.keys().forEach(name -> variables.put(name, env.text(name))));
    AcpAdapter adapter =
        AcpAdapter.of(id, command).withEnvironment(variables).withReading(reads(entry));
    if (adapters.putIfAbsent(id, adapter) != null) {
      throw new MalformedJson("the id " + id + " is taken");
    }
  }

  /** An agent that the file names itself stands in for an editor's with the same id. */
  private void addEditor(JsonObject entry) {
    boolean reads = reads(entry);
    List<AcpAdapter> found =
        switch (entry.text("name")) {
          case "zed" -> AcpAdapter.inZed(environment, leftOut::add);
          case "jetbrains" -> AcpAdapter.inJetBrains(environment, leftOut::add);
          default -> throw new MalformedJson("name must be zed or jetbrains");
        };
    found.forEach(adapter -> adapters.putIfAbsent(adapter.id(), adapter.withReading(reads)));
  }

  private static boolean reads(JsonObject entry) {
    return entry.optionalFlag("read").orElse(false);
  }
}
