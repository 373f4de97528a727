package dev.sessioncontrol.nativestore.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.Generations;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.charset.CharacterCodingException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A conversation's {@code .meta.json}. Keys that are not known here are kept.
 *
 * @param damage why the file could not be read exactly. The object then holds what could be
 */
record Meta(ObjectNode json, @Nullable String damage) {
  private static final int LARGEST = 1024 * 1024;

  /** The generation of supercode's format that transcripts are written in. */
  private static final int FORMAT_VERSION = 2;

  /** supercode states the format in each meta, so one store can hold several. */
  private static final Generations GENERATIONS = new Generations("supercode");

  /** Our own additions. supercode ignores the key, and drops it when it rewrites the file. */
  private static final String OWN_KEY = "session_control";

  private static final int OWN_VERSION = 1;
  private static final Pattern ENDS_IN_MICROSECONDS = Pattern.compile(".*-(\\d{16})");

  static Meta fresh(String name, @Nullable Path cwd) {
    ObjectNode json =
        Json.object()
            .put("name", name)
            .put("title", "")
            .put("archived", false)
            .put("format_version", FORMAT_VERSION);
    ObjectNode own =
        json.putObject(OWN_KEY)
            .put("version", OWN_VERSION)
            .put("created_at", Instant.now().toString());
    if (cwd != null) {
      own.put("cwd", Folders.real(cwd).toString());
    }
    return new Meta(json, null);
  }

  /** Returns a conversation's meta, which is empty if it has none. */
  static Meta of(Family family) {
    return read(family).orElseGet(() -> new Meta(Json.object(), null));
  }

  /**
   * Returns nothing if the conversation has no meta, or has just lost it.
   *
   * @throws SessionControlException {@code STORE_UNREADABLE} if it is of a later format
   */
  static Optional<Meta> read(Family family) {
    Optional<Meta> meta;
    try {
      meta = family.readMember(Layout.META, Meta::parse);
    } catch (SessionControlException e) {
      if (e.reason() == Reason.CANCELLED) {
        throw e;
      }
      return Optional.of(new Meta(Json.object(), e.getMessage()));
    }
    if (meta.isPresent()) {
      Path file = family.layout().file(family.place(), family.name() + Layout.META);
      GENERATIONS.checkFormat(
          file, meta.get().json.path("format_version").asLong(), FORMAT_VERSION);
    }
    return meta;
  }

  /** A meta with invalid bytes still gives its title, but counts as damaged. */
  private static Meta parse(Path file) throws NoSuchFileException {
    Optional<String> text;
    String damage = null;
    try {
      text = StoreFiles.readExactText(file, LARGEST);
    } catch (SessionControlException e) {
      if (!(e.getCause() instanceof CharacterCodingException)) {
        throw e;
      }
      text = StoreFiles.readText(file, LARGEST);
      damage = e.getMessage();
    }
    return Json.parse(text.orElseThrow(() -> new NoSuchFileException(file.toString())))
            instanceof ObjectNode json
        ? new Meta(json, damage)
        : new Meta(Json.object(), "Cannot read " + file + ": it is not a JSON object.");
  }

  String title() {
    return json.path("title").asText("");
  }

  @Nullable String cwd() {
    return Json.text(json.path(OWN_KEY).path("cwd"));
  }

  /** An old-style name ends in the time of its creation. */
  @Nullable Instant createdAt(String name) {
    Matcher oldStyle = ENDS_IN_MICROSECONDS.matcher(name);
    Instant recorded = Json.time(json.path(OWN_KEY).path("created_at"));
    return recorded == null && oldStyle.matches()
        ? Instant.EPOCH.plus(Long.parseLong(oldStyle.group(1)), ChronoUnit.MICROS)
        : recorded;
  }

  /**
   * Returns the file's new content. A damaged one is refused: replacing it would lose what it
   * holds.
   */
  List<String> with(String name, String title, Trace.Place place) {
    if (damage != null) {
      throw SessionControlException.of(
          Reason.STORE_UNREADABLE, damage + " Mend or remove it first.");
    }
    return List.of(
        Json.write(
            json.deepCopy()
                .put("name", name)
                .put("title", title)
                .put("archived", place == Trace.Place.ARCHIVED)));
  }
}
