package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** The variables that OpenClaw sees: the environment's, then those of the state folder's file. */
record OpenClawVariables(HarnessContext context, Path file) {

  private static final Pattern ASSIGNMENT =
      Pattern.compile("\\s*(?:export\\s+)?(\\w+)\\s*=\\s*(?:([\"'`])(.*?)\\2|([^#]*)).*");

  Optional<String> get(String name) {
    return context
        .variable(name)
        .or(() -> fromFile(name))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  private Optional<String> fromFile(String name) {
    return StoreFiles.readSettings(file)
        .lines()
        .map(ASSIGNMENT::matcher)
        .filter(line -> line.matches() && line.group(1).equals(name))
        .map(line -> line.group(2) == null ? line.group(4) : line.group(3))
        .reduce((earlier, later) -> later);
  }
}
