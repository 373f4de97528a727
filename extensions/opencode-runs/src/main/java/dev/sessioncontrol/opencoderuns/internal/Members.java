package dev.sessioncontrol.opencoderuns.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A JSON object in one of our files. An error names the file and the key, and never a value. */
public final class Members {
  /** The version of each of this module's formats. */
  public static final int VERSION = 1;

  private static final int LARGEST_FILE = 1024 * 1024;

  private final Path file;
  private final String prefix;
  private final JsonNode json;

  private Members(Path file, String prefix, JsonNode json) {
    this.file = file;
    this.prefix = prefix;
    this.json = json;
  }

  /** Returns the file's object, or nothing if there is no such file. */
  static Optional<Members> read(Path file) {
    return StoreFiles.readText(file, LARGEST_FILE).map(text -> parse(file, text));
  }

  static Members parse(Path file, String text) {
    Members members = new Members(file, "", Json.parse(text));
    if (members.json.isMissingNode()) {
      throw StoreErrors.unreadable(
          file,
          text.isBlank()
              ? "it is empty"
              : "it is not JSON, which has no comments or trailing commas",
          null);
    }
    if (!members.json.isObject()) {
      throw StoreErrors.unreadable(file, "it is not a JSON object", null);
    }
    long version = members.number("version");
    if (version > VERSION) {
      throw StoreErrors.unreadable(
          file, "its version is " + version + ", which needs a newer session-control", null);
    }
    return members;
  }

  String text(String key) {
    String text = Json.text(json.path(key));
    if (text == null) {
      throw wrong(key, "text that is not empty");
    }
    return text;
  }

  @Nullable String optionalText(String key) {
    return has(key) ? text(key) : null;
  }

  boolean has(String key) {
    return json.hasNonNull(key);
  }

  int number(String key) {
    JsonNode value = json.path(key);
    if (!value.canConvertToInt() || !value.canConvertToExactIntegral() || value.intValue() < 1) {
      throw wrong(key, "a positive whole number");
    }
    return value.intValue();
  }

  Instant time(String key) {
    try {
      String iso =
          json.path(key)
              .asText()
              .strip()
              .replaceFirst(" ", "T")
              .replaceFirst("([-+]\\d\\d)(\\d\\d)$", "$1:$2");
      return OffsetDateTime.parse(iso).toInstant();
    } catch (DateTimeParseException e) {
      throw wrong(key, "a time such as 2026-01-31T09:30:00Z");
    }
  }

  Path path(String key) {
    try {
      Path path = Path.of(text(key));
      if (!path.isAbsolute()) {
        throw wrong(key, "an absolute path");
      }
      return path;
    } catch (InvalidPathException e) {
      throw wrong(key, "a path that this JVM's locale can spell");
    }
  }

  URI url(String key) {
    String text = text(key);
    try {
      URI url = new URI(text);
      if (text.matches("https?://[^/@?#]+")
          && url.getHost() != null
          && url.getPort() != 0
          && url.getPort() <= 0xFFFF) {
        return url;
      }
    } catch (URISyntaxException e) {
      // Reported below, without the exception's copy of the text.
    }
    throw wrong(key, "a URL of the form http://host:port");
  }

  /** Returns the objects that an optional object holds, by name. */
  Map<String, Members> objects(String key) {
    if (has(key) && !json.path(key).isObject()) {
      throw wrong(key, "an object");
    }
    Map<String, Members> objects = new HashMap<>();
    for (Map.Entry<String, JsonNode> entry : json.path(key).properties()) {
      String path = prefix + key + "." + Text.excerpt(entry.getKey()) + ".";
      objects.put(entry.getKey(), new Members(file, path, entry.getValue()));
    }
    return objects;
  }

  /** In a file that people write, a key that nothing reads is a typing mistake. */
  void allowOnly(String... keys) {
    for (Map.Entry<String, JsonNode> entry : json.properties()) {
      if (!List.of(keys).contains(entry.getKey())) {
        throw StoreErrors.unreadable(
            file,
            "the key "
                + Text.quoted(prefix + entry.getKey())
                + " is none of "
                + String.join(", ", keys),
            null);
      }
    }
  }

  SessionControlException wrong(String key, String expected) {
    return StoreErrors.unreadable(
        file,
        prefix + key + (has(key) ? " must be " : " is missing, and must be ") + expected,
        null);
  }
}
