package dev.sessioncontrol.gemini;

import dev.sessioncontrol.host.internal.files.FileTrees;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.testkit.fixtures.FakeRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code gemini --delete-session} does to a project, with the real one's bad habits. */
record FakeGemini(Path project) {
  private static final Pattern ID = Pattern.compile("\"sessionId\": *\"([^\"]*)");

  static void act(FakeRun run) throws Exception {
    Map<String, String> variables = run.environment();
    Path store =
        Path.of(variables.getOrDefault("GEMINI_CLI_HOME", variables.get("HOME")), ".gemini");
    String name =
        Json.parse(Files.readString(store.resolve("projects.json")))
            .findPath(run.folder().toString())
            .asText();
    FakeGemini gemini = new FakeGemini(store.resolve("tmp").resolve(name));
    if (!Files.readString(store.resolve("settings.json")).contains("\"enabled\": false")) {
      run.step(gemini::expire);
    }
    Optional<Path> chosen = gemini.choose(run.arguments().get(1));
    if (chosen.isPresent()
        && !run.change(
            () -> gemini.delete(chosen.get(), true), () -> gemini.delete(chosen.get(), false))) {
      run.exit(1);
    }
  }

  private void expire() throws IOException {
    for (Path chat : chats()) {
      if (Files.getLastModifiedTime(chat)
          .toInstant()
          .isBefore(Instant.now().minus(Duration.ofDays(30)))) {
        Files.delete(chat);
      }
    }
  }

  /** An id that it does not find is taken for a position in the list, if it starts like one. */
  private Optional<Path> choose(String id) throws IOException {
    Optional<Path> counted = Optional.empty();
    int place = 0;
    for (Path chat : chats()) {
      if (idIn(chat).equals(id)) {
        return Optional.of(chat);
      }
      if (id.matches(++place + "(\\D.*)?")) {
        counted = Optional.of(chat);
      }
    }
    return counted;
  }

  /** Takes every conversation whose file ends in the same first characters of an id. */
  private void delete(Path chosen, boolean whole) throws IOException {
    for (Path chat : chats()) {
      if (shortId(chat).equals(shortId(chosen))) {
        Files.deleteIfExists(project.resolve("logs/session-" + idIn(chat) + ".jsonl"));
        FileTrees.delete(project.resolve("chats").resolve(idIn(chat)));
        if (whole) {
          Files.delete(chat);
        }
      }
    }
  }

  private List<Path> chats() {
    return StoreFiles.entries(project.resolve("chats")).stream()
        .filter(file -> StoreFiles.name(file).startsWith("session-"))
        .sorted()
        .toList();
  }

  private static String shortId(Path chat) {
    return StoreFiles.name(chat).replaceAll(".*-|\\.jsonl?$", "");
  }

  private static String idIn(Path chat) throws IOException {
    Matcher id = ID.matcher(Files.readString(chat));
    return id.find() ? id.group(1) : "none";
  }
}
