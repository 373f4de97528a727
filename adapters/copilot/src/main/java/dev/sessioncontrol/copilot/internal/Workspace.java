package dev.sessioncontrol.copilot.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;

/** Reads a session's {@code workspace.yaml}. */
final class Workspace {
  static final String FILE = "workspace.yaml";

  private static final int LARGEST = 2 * 1024 * 1024;
  private static final YAMLFactory YAML = new YAMLFactory();

  private Workspace() {}

  /**
   * Returns its fields, of which an absent file has none. Each is text as it was written: Copilot
   * does not quote a title such as {@code yes}, which this parser's older YAML takes for a truth.
   */
  static JsonNode read(Path folder) {
    Path file = folder.resolve(FILE);
    ObjectNode fields = Json.object();
    try (JsonParser parser = YAML.createParser(StoreFiles.readText(file, LARGEST).orElse(""))) {
      if (parser.nextToken() != null && !parser.isExpectedStartObjectToken()) {
        throw new IOException("It has no fields");
      }
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        JsonToken value = parser.nextToken();
        if (value.isScalarValue() && value != JsonToken.VALUE_NULL) {
          fields.put(key, parser.getText());
        }
        parser.skipChildren();
      }
      return fields;
    } catch (IOException e) {
      // The parser's message is not passed on: it quotes the file, which has a prompt.
      throw StoreErrors.unreadable(file, "it is not a mapping in YAML", null);
    }
  }
}
