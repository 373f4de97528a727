package dev.sessioncontrol.support.internal.store;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlFactory;
import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.file.Path;

/** Reads TOML. An adapter that uses it must depend on {@code jackson-dataformat-toml} itself. */
public final class Toml {
  private Toml() {}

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
