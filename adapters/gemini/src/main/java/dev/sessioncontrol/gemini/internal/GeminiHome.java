package dev.sessioncontrol.gemini.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.harness.Home;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A {@code .gemini} folder, whose {@code tmp} has one folder for each project. */
record GeminiHome(Path folder, HarnessContext context) implements Home {
  /** Names the folder above {@code .gemini}. */
  static final String VARIABLE = "GEMINI_CLI_HOME";

  private static final String NAME = ".gemini";
  private static final int LARGEST_REGISTRY = 16 * 1024 * 1024;
  private static final int LONGEST_PATH = 32 * 1024;

  static Optional<GeminiHome> locate(HarnessContext context, Optional<Path> configured) {
    return configured
        .map(given -> isStore(given) ? given : given.resolve(NAME))
        .or(() -> context.pathVariable(VARIABLE).or(context::userHome).map(up -> up.resolve(NAME)))
        .map(folder -> new GeminiHome(folder, context));
  }

  @Override
  public String location() {
    return folder.toString();
  }

  @Override
  public String lockKey() {
    return Folders.real(folder).toString();
  }

  @Override
  public List<Path> storePaths() {
    return List.of(store());
  }

  /** The variable names the folder above, so it cannot lead to a home with another name. */
  boolean canBeResumedIn() {
    return folder.getParent() != null && folder.endsWith(NAME);
  }

  @Override
  public Map<String, String> resumeVariables() {
    Path above = requireNonNull(folder.getParent());
    boolean usual =
        context.variable(VARIABLE).isEmpty() && context.userHome().equals(Optional.of(above));
    return usual ? Map.of() : Map.of(VARIABLE, above.toString());
  }

  /** Returns the folder that holds every project's. */
  private Path store() {
    return folder.resolve("tmp");
  }

  /** Returns the real path of each project's folder in the store. */
  List<Path> projects() {
    return StoreFiles.entries(store()).stream()
        .filter(ChatFile::isFolder)
        .map(Folders::real)
        .distinct()
        .sorted()
        .toList();
  }

  /** Returns the working folder that a project belongs to. */
  Optional<String> workingFolder(Path project) {
    String name = StoreFiles.name(project);
    return StoreFiles.readText(project.resolve(".project_root"), LONGEST_PATH)
        .map(String::strip)
        .filter(root -> !root.isEmpty())
        .or(
            () ->
                registry().properties().stream()
                    // Older releases named a project's folder by the hash of its path.
                    .filter(
                        entry ->
                            entry.getValue().asText().equals(name)
                                || Sha256.of(entry.getKey()).equals(name))
                    .map(Map.Entry::getKey)
                    .findFirst());
  }

  private JsonNode registry() {
    return StoreFiles.readJson(folder.resolve("projects.json"), LARGEST_REGISTRY).path("projects");
  }

  private static boolean isStore(Path given) {
    return given.endsWith(NAME)
        || (Files.isDirectory(given.resolve("tmp")) && !Files.exists(given.resolve(NAME)));
  }
}
