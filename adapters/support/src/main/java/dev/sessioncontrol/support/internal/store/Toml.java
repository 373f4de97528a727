package dev.sessioncontrol.support.internal.store;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlFactory;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Reads TOML. An adapter that uses it must depend on {@code jackson-dataformat-toml} itself. */
public final class Toml {
  private Toml() {}

  /**
   * Returns a setting's value, or each value of a list. An absent one has none, and a file that
   * does not mention the key is not parsed.
   */
  public static List<String> values(Path file, String table, String key) {
    String text = StoreFiles.readSettings(file);
    if (!text.contains(key)) {
      return List.of();
    }
    JsonNode setting = parse(file, text).path(table).path(key);
    return setting.isValueNode()
        ? List.of(setting.asText())
        : setting.valueStream().map(JsonNode::asText).toList();
  }

  /** Returns what the text of a file says, or throws {@code STORE_UNREADABLE}. */
  public static JsonNode parse(Path file, String text) {
    try (JsonParser parser = new TomlFactory().createParser(text)) {
      parser.nextToken();
      return Json.read(parser, key -> true);
    } catch (IOException e) {
      // Neither the parser's message nor its exception is passed on: they may quote the file.
      JsonLocation where =
          e instanceof JsonProcessingException syntax ? syntax.getLocation() : null;
      throw StoreErrors.unreadable(
          file,
          "it is not valid TOML" + (where == null ? "" : " at line " + where.getLineNr()),
          null);
    }
  }
}
