package dev.sessioncontrol.qwen.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.store.FileMemo;
import dev.sessioncontrol.support.internal.store.Generations;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.PlaceListing;
import dev.sessioncontrol.support.internal.store.ProjectFolders;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Lists and finds conversations. Only a listing remembers what it has read. Thread-safe. */
final class Chats {
  static final Generations GENERATIONS = new Generations("Qwen Code");

  private final FileMemo<ChatEnds> ends = new FileMemo<>();
  private final PlaceListing listing = new PlaceListing();

  /** Only the files of the page are opened. */
  void list(QwenHome home, PageRequest request) {
    Map<Path, PinnedIds> pins = new HashMap<>();
    Consumer<Chat> offer =
        chat -> {
          SessionRow row =
              ends.get(chat.file(), chat.attributes(), same -> ChatEnds.read(chat)).row();
          PinnedIds pinned =
              pins.computeIfAbsent(
                  chat.project(),
                  project -> PinnedIds.orUnknown(() -> pins(project), request::report));
          request.page().offer(pinned.mark(row), new ChatContent(chat));
        };
    listing.fill(
        request,
        home.store(),
        (visitor, problem) -> chatFolders(home, request.deadline()).forEachEntry(visitor, problem),
        file -> Chat.at(file).map(Chat::key),
        file -> Chat.at(file).ifPresent(offer));
  }

  /** Returns the one that a listing shows for an id, even if another project is unreadable. */
  static Optional<Chat> find(QwenHome home, String id, Deadline deadline) {
    List<Path> places = placesOf(home, id, deadline);
    return StoreErrors.search(doubt -> StoreErrors.readEach(places, Chat::at, doubt)).stream()
        .min(Comparator.comparing(Chat::key).thenComparing(Chat::file));
  }

  static Chat require(QwenHome home, SessionRef ref, Deadline deadline) {
    return find(home, ref.id(), deadline).orElseThrow(() -> Refs.gone(ref));
  }

  /** Returns all that have an id, or throws if there might be another. */
  static List<Chat> findAll(QwenHome home, String id, Deadline deadline) {
    return placesOf(home, id, deadline).stream().flatMap(file -> Chat.at(file).stream()).toList();
  }

  /** Returns the one that a door would act on. Qwen Code's delete would take both of two. */
  static Optional<Chat> toChange(QwenHome home, String id, Deadline deadline) {
    List<Chat> found = findAll(home, id, deadline);
    if (found.size() > 1) {
      throw SessionControlException.of(
          Reason.BLOCKED,
          "Both %s and %s have this id. Move one of them away."
              .formatted(found.get(0).file(), found.get(1).file()));
    }
    return found.stream().findFirst();
  }

  /** Reads a conversation's row afresh. */
  static SessionRow row(Chat chat) {
    return PinnedIds.orUnknown(() -> pins(chat.project())).mark(ChatEnds.read(chat).row());
  }

  /** Reads a conversation afresh, for a proof. */
  static Observation.Builder observe(Chat chat) {
    return AbstractAttempt.observation(Observation.Role.TARGET, row(chat))
        .storedTitle(ChatEnds.read(chat).givenTitle())
        .traces(List.of(Chat.traceOf(chat.file())));
  }

  /** Reads which conversations of a project are pinned in Qwen Code's web interface. */
  static PinnedIds pins(Path project) {
    Path file = project.resolve("session-organization.v1.json");
    String text = StoreFiles.readSettings(file);
    JsonNode organization = Json.parse(text);
    if (!organization.isObject() && !text.isBlank()) {
      throw StoreErrors.unreadable(file, "it is not JSON, so what is pinned is not known", null);
    }
    GENERATIONS.checkFormat(file, organization.path("schemaVersion").asLong(), 1);
    return PinnedIds.of(
        Set.copyOf(
            organization
                .path("sessions")
                .propertyStream()
                .filter(session -> session.getValue().path("pinnedAt").isTextual())
                .map(Map.Entry::getKey)
                .toList()));
  }

  private static List<Path> placesOf(QwenHome home, String id, Deadline deadline) {
    return chatFolders(home, deadline).folders().stream()
        .map(folder -> folder.resolve(id + Chat.EXTENSION))
        .toList();
  }

  private static ProjectFolders chatFolders(QwenHome home, Deadline deadline) {
    ProjectFolders projects = ProjectFolders.under(home.store(), deadline);
    return new ProjectFolders(
        projects.folders().stream().flatMap(project -> Chat.foldersOf(project).stream()).toList(),
        projects.problems());
  }
}
