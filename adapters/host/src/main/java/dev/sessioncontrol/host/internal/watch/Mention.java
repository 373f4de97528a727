package dev.sessioncontrol.host.internal.watch;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;

/** The file or folder of a conversation that has changed. Telling its id may take a read. */
record Mention(Path path, Function<Path, Optional<String>> idOf) {
  Optional<String> id() {
    return idOf.apply(path);
  }
}
