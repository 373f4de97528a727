package dev.sessioncontrol.codex.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** Reads the pins that Codex's desktop app keeps in a file of its own, outside the index. */
final class DesktopPins {
  private static final String KEY = "pinned-thread-ids";

  private DesktopPins() {}

  static Set<String> read(CodexHome home) {
    Path file = home.folder().resolve(".codex-global-state.json");
    Set<String> pinned = new HashSet<>();
    try (Reader text = new InputStreamReader(StoreFiles.open(file), UTF_8)) {
      Json.parse(text, KEY::equals).path(KEY).forEach(id -> pinned.add(id.asText()));
    } catch (NoSuchFileException e) {
      return Set.of();
    } catch (IOException e) {
      throw StoreErrors.unreadable(file, e);
    }
    return pinned;
  }
}
