package dev.sessioncontrol.opencoderuns.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A JSON object in one of our files. An error names the file and the key, and never a value. */
public record Members(Path file, String prefix, JsonNode json) {
  /** The version of each of this module's formats. */
  public static final int VERSION = 1;

  private static final int LARGEST_FILE = 1024 * 1024;

  /** Returns the file's object, or nothing if there is no such file. */
  static Optional<Members> read(Path file) {
    return StoreFiles.readText(file, LARGEST_FILE).map(text -> parse(file, text));
  }

  static Members parse(Path file, String text) {
    Members members = new Members(file, "", Json.parse(text));
    if (members.json.isMissingNode()) {
      throw members.unreadable(
          text.isBlank()
              ? "it is empty"
              : "it is not JSON, which has no comments or trailing commas");
    }
    if (!members.json.isObject()) {
      throw members.unreadable("it is not a JSON object");
    }
    long version = members.number("version");
    if (version > VERSION) {
      throw members.unreadable(
          "its version is " + version + ", which needs a newer session-control");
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
    Instant time = Json.time(TextNode.valueOf(json.path(key).asText().strip()));
    if (time == null) {
      throw wrong(key, "a time such as 2026-01-31T09:30:00Z");
    }
    return time;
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
      String key = entry.getKey();
      if (!List.of(keys).contains(key)) {
        throw unreadable(
            "the key " + Text.quoted(prefix + key) + " is none of " + String.join(", ", keys));
      }
    }
  }

  SessionControlException wrong(String key, String expected) {
    return unreadable(
        prefix + key + (has(key) ? " must be " : " is missing, and must be ") + expected);
  }

  private SessionControlException unreadable(String why) {
    return StoreErrors.unreadable(file, why, null);
  }
}
