package dev.sessioncontrol.copilot.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.folders.FolderLayout;
import dev.sessioncontrol.support.internal.folders.Summary;
import dev.sessioncontrol.support.internal.store.Generations;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A session's folder, with what its {@code workspace.yaml} and the start of its log say.
 *
 * @param givenTitle the title that a user set, or empty. Copilot goes on replacing its own
 * @param isExported whether it was sent to GitHub too
 */
record Session(Path folder, SessionRow row, String givenTitle, boolean isExported)
    implements Summary {
  static final String LOG = "events.jsonl";

  /** Copilot lists every folder that has a log. A client of its SDK may choose the id. */
  static final FolderLayout LAYOUT =
      new FolderLayout(
          CopilotHarness.NAME,
          false,
          Pattern.compile("[A-Za-z0-9][A-Za-z0-9._@+-]{0,199}").asMatchPredicate(),
          LOG,
          List.of(Workspace.FILE));

  private static final Generations GENERATIONS = new Generations(CopilotHarness.NAME);
  private static final int NEWEST_FORMAT = 1;
  private static final int LINES_BEFORE_A_PROMPT = 50;
  private static final Set<String> KEYS_OF_START =
      Set.of(
          "data", "version", "startTime", "context", "cwd", "detachedFromSpawningParentSessionId");

  /** Returns only the id, time and size, for which no file is opened. */
  static Optional<Session> glance(Path folder) {
    return StoreFiles.stat(folder.resolve(LOG)).map(log -> bare(folder, log));
  }

  /** Returns nothing for a folder with no log, which Copilot does not list. */
  static Optional<Session> read(Path folder) {
    if (!LAYOUT.isId().test(StoreFiles.name(folder)) || Files.isRegularFile(folder)) {
      return Optional.empty();
    }
    return glance(folder)
        .flatMap(bare -> JsonLines.readIfPresent(folder.resolve(LOG), bare::filledIn));
  }

  /** Also returns a folder with no log: one that was never used, or whose delete was cut short. */
  static Optional<Session> readRemains(Path folder) {
    return read(folder)
        .or(
            () ->
                StoreFiles.stat(folder)
                    .filter(found -> found.isDirectory() && glance(folder).isEmpty())
                    .map(found -> bare(folder, found)));
  }

  Observation.Builder observe() {
    return LAYOUT.observe(this, row);
  }

  private static Session bare(Path folder, BasicFileAttributes stored) {
    SessionRef ref = SessionRef.of(HarnessId.COPILOT, StoreFiles.name(folder));
    SessionRow.Builder row = SessionRow.builder(ref, StoreFiles.modified(stored));
    return new Session(
        folder, row.sizeBytes(stored.isDirectory() ? null : stored.size()).build(), "", false);
  }

  private Optional<Session> filledIn(JsonLines log) throws IOException {
    Line first = log.lineAt(0);
    JsonNode start = (first == null ? Json.object() : log.parse(first, KEYS_OF_START)).path("data");
    GENERATIONS.checkFormat(folder.resolve(LOG), start.path("version").asLong(), NEWEST_FORMAT);
    JsonNode workspace = Workspace.read(folder);
    String id = workspace.path("id").asText();
    // A file system that ignores case has led to the folder of another id.
    if (id.equalsIgnoreCase(row.ref().id()) && !id.equals(row.ref().id())) {
      return Optional.empty();
    }
    String name = workspace.path("name").asText(workspace.path("summary").asText());
    String parent = start.path("detachedFromSpawningParentSessionId").asText();
    return Optional.of(
        new Session(
            folder,
            row.toBuilder()
                .title(name.isBlank() ? firstPrompt(log) : name)
                .cwd(Json.text(workspace.optional("cwd").orElse(start.at("/context/cwd"))))
                .createdAt(
                    Json.time(workspace.optional("created_at").orElse(start.path("startTime"))))
                .gitBranch(Json.text(workspace.path("branch")))
                .parent(
                    LAYOUT.isId().test(parent) ? SessionRef.of(HarnessId.COPILOT, parent) : null)
                .build(),
            workspace.path("user_named").asBoolean() ? name : "",
            workspace.has("mc_task_id") || workspace.has("mc_session_id")));
  }

  private static @Nullable String firstPrompt(JsonLines log) throws IOException {
    Line line = log.lineAt(0);
    for (int i = 0; line != null && i < LINES_BEFORE_A_PROMPT; i++, line = log.lineAt(line.end())) {
      JsonNode event = log.parse(line, Events.KEYS.named());
      if (Events.isPrompt(event)) {
        return event.at("/data/content").asText();
      }
    }
    return null;
  }
}
