package dev.sessioncontrol.grok.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import dev.sessioncontrol.support.internal.store.Toml;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads single settings from Grok's TOML files. */
final class ConfigFile {
  private static final int LARGEST = 4 * 1024 * 1024;

  private ConfigFile() {}

  /** Returns a setting's value, or each value of a list. An absent one has none. */
  static List<String> values(Path file, String table, String key) {
    String text = StoreFiles.readText(file, LARGEST).orElse("");
    if (!text.contains(key)) {
      return List.of();
    }
    JsonNode setting = Toml.parse(file, text).path(table).path(key);
    List<String> values = new ArrayList<>();
    if (setting.isValueNode()) {
      values.add(setting.asText());
    }
    setting.forEach(value -> values.add(value.asText()));
    return values;
  }
}
