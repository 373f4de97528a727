package dev.sessioncontrol.gemini.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.host.internal.watch.Place;
import dev.sessioncontrol.host.internal.watch.WatchedStore;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Sha256;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.Home;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A {@code .gemini} folder, whose {@code tmp} has one folder for each project. */
record GeminiHome(Path folder, HarnessContext context) implements Home {
  /** Names the folder above {@code .gemini}. */
  static final String VARIABLE = "GEMINI_CLI_HOME";

  /** The file in a project's folder that has the path of its working folder. */
  static final String MARKER = ".project_root";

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

  @Override
  public WatchedStore watched() {
    return WatchedStore.of(
        Place.conversations(store(), "*/chats/session-*.{json,jsonl}", GeminiHome::idIn),
        Place.conversations(store(), "*/chats/*/*", ".jsonl"),
        Place.files(store(), "*/" + MARKER));
  }

  /** A file's name has only the start of its id, so one that is gone takes a listing. */
  private static Optional<String> idIn(Path file) {
    Path project = requireNonNull(requireNonNull(file.getParent()).getParent());
    return Chat.read(new ChatFile(file, project, null)).map(Chat::id);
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
  Path store() {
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

  /** Returns the path below the store that leads to a project, whose folder may be a link. */
  Path entryOf(Path project) {
    Path usual = store().resolve(StoreFiles.name(project));
    return Stream.concat(Stream.of(usual), StoreFiles.entries(store()).stream().sorted())
        .filter(entry -> Folders.real(entry).equals(project))
        .findFirst()
        .orElseThrow(() -> StoreErrors.unreadable(project, "it has left the store", null));
  }

  /** Returns the project that Gemini CLI would open in a working folder, if it has one yet. */
  Optional<Path> projectOf(String workingFolder) {
    Stream<Path> registered =
        Stream.ofNullable(Json.text(registry().path(workingFolder)))
            .filter(GeminiHarness::isId)
            .map(store()::resolve)
            .filter(ChatFile::isFolder)
            .filter(entry -> marked(entry).orElse(workingFolder).equals(workingFolder));
    return registered
        .findFirst()
        .map(Folders::real)
        .or(
            () ->
                projects().stream()
                    .filter(project -> marked(project).equals(Optional.of(workingFolder)))
                    .findFirst());
  }

  /** Returns the working folder that a project belongs to. */
  Optional<String> workingFolder(Path project) {
    String name = StoreFiles.name(project);
    return marked(project)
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

  private static Optional<String> marked(Path project) {
    return StoreFiles.readText(project.resolve(MARKER), LONGEST_PATH)
        .map(String::strip)
        .filter(root -> !root.isEmpty());
  }

  /** Returns the name of each working folder's project, by the folder's path. */
  JsonNode registry() {
    return StoreFiles.readJson(folder.resolve("projects.json"), LARGEST_REGISTRY).path("projects");
  }

  private static boolean isStore(Path given) {
    return given.endsWith(NAME)
        || (Files.isDirectory(given.resolve("tmp")) && !Files.exists(given.resolve(NAME)));
  }
}
