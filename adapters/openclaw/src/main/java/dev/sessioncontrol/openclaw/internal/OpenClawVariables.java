package dev.sessioncontrol.openclaw.internal;

import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The variables that OpenClaw sees: the environment's, then those of the state folder's file. */
final class OpenClawVariables {

  private static final Pattern ASSIGNMENT =
      Pattern.compile("\\s*(?:export\\s+)?(\\w+)\\s*=\\s*(?:([\"'`])(.*?)\\2|([^#]*)).*");

  private final HarnessContext context;
  private final Path file;
  private @Nullable String text;

  OpenClawVariables(HarnessContext context, Path file) {
    this.context = context;
    this.file = file;
  }

  Optional<String> get(String name) {
    return context
        .variable(name)
        .or(() -> fromFile(name))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  private Optional<String> fromFile(String name) {
    if (text == null) {
      text = StoreFiles.readSettings(file);
    }
    return text.lines()
        .map(ASSIGNMENT::matcher)
        .filter(line -> line.matches() && line.group(1).equals(name))
        .map(line -> line.group(2) == null ? line.group(4) : line.group(3))
        .reduce((earlier, later) -> later);
  }
}
