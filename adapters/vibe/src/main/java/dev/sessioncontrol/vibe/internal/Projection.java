package dev.sessioncontrol.vibe.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.conversation.RecordLog;
import dev.sessioncontrol.support.internal.store.JsonLines;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What Vibe shows of a session: its snapshot, with the journal's changes made as Vibe makes them.
 */
final class Projection {
  private final List<Outline.Item> items = new ArrayList<>();
  private JsonNode session = Json.object();
  private @Nullable String movedTo;

  private Projection(Generation generation, List<Outline.Item> chunked) {
    Path file = generation.file(Generation.SHOWN);
    replace(Outline.of(file).path("snapshot"));
    if (!session.isObject()) {
      throw StoreErrors.unreadable(file, "it is not the JSON of a session", null);
    }
    items.addAll(chunked);
    Path journal = generation.journal();
    JsonLines.read(journal, lines -> replay(journal, lines));
  }

  /** Leaves the chunks unread, so that only {@link #session} and {@link #movedTo} are whole. */
  static Projection head(Generation generation) {
    return new Projection(generation, List.of());
  }

  /** Returns the session's history, oldest first. */
  static List<Outline.Item> history(Generation generation, Deadline deadline) {
    return new Projection(generation, chunked(generation, Generation.SHOWN, deadline)).items;
  }

  /**
   * Returns the items in a document's chunks, with damage in place of a chunk that is unreadable.
   */
  static List<Outline.Item> chunked(Generation generation, String document, Deadline deadline) {
    List<Outline.Item> items = new ArrayList<>();
    for (Path chunk : generation.chunks(document)) {
      deadline.check("reading a transcript");
      JsonNode list = StoreFiles.exists(chunk) ? Outline.of(chunk) : Json.object();
      List<Outline.Item> found = Outline.items(list);
      items.addAll(found);
      if (!list.isArray() || found.size() < list.size()) {
        items.add(new Outline.Item(chunk, null, "what is missing or damaged of " + chunk));
      }
    }
    return items;
  }

  /** Returns the title, the times and the tokens. */
  JsonNode session() {
    return session;
  }

  /** Returns the working folder, if that has changed since the snapshot. */
  Optional<String> movedTo() {
    return Optional.ofNullable(movedTo);
  }

  private Projection replay(Path journal, JsonLines lines) throws IOException {
    for (JsonLines.Line line = lines.lineAt(0); line != null; line = lines.lineAt(line.end())) {
      if (lines.isBlankOrUnfinished(line)) {
        continue;
      }
      JsonNode record = Outline.of(journal, lines, line);
      JsonNode payload = record.path("payload");
      switch (record.path("type").asText()) {
        case "projection_advanced" -> replace(payload.path("snapshot"));
        case "projection_delta" -> payload.path("delta").forEach(step -> apply(step, journal));
        case "session_relocated" -> {
          movedTo = Json.text(payload.at("/metadata/cwd"));
          payload.path("delta").forEach(step -> apply(step, journal));
        }
        case "" -> items.add(new Outline.Item(journal, null, RecordLog.damaged(line, journal)));
        default -> {} // The rest is the runtime's own, and shows nothing.
      }
    }
    return this;
  }

  private void replace(JsonNode snapshot) {
    session = snapshot.path("session");
    items.clear();
    items.addAll(Outline.items(snapshot.at("/history/entries")));
  }

  private void apply(JsonNode step, Path journal) {
    String id = step.path("id").asText();
    List<Outline.Item> entry = Outline.items(step.path("entry"));
    switch (step.path("op").asText()) {
      case "append_entry" -> items.addAll(entry);
      case "replace_entry" -> {
        // What it replaces may have been lost to damage.
        int at = 0;
        while (at < items.size() && !items.get(at).id().equals(id)) {
          at++;
        }
        items.subList(at, Math.min(at + 1, items.size())).clear();
        items.addAll(at, entry);
      }
      case "remove_entry" -> items.removeIf(item -> item.id().equals(id));
      case "set_history_entries" -> {
        items.clear();
        items.addAll(Outline.items(step.path("entries")));
      }
      case "set_envelope" -> session = step.at("/state/session");
      default ->
          items.add(new Outline.Item(journal, null, "a change of an unknown kind in " + journal));
    }
  }
}
