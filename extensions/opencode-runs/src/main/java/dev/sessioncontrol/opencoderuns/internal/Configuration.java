package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.host.internal.files.UserFolders;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.opencoderuns.RunInput;
import dev.sessioncontrol.spi.HarnessContext;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The purposes and the default model, from the user's file and the builder.
 *
 * @param file names the file for a message, whether or not it is there
 */
record Configuration(Map<String, Purpose> purposes, @Nullable String model, String file) {
  private static final String NAME = "runs.json";

  static Configuration read(Workplace workplace) {
    HarnessContext context = workplace.context();
    Optional<Path> named =
        Optional.ofNullable(workplace.configuration())
            .or(() -> context.pathVariable("SESSION_CONTROL_RUNS_CONFIG"));
    Optional<Path> path =
        named.or(
            () ->
                new UserFolders(context.environment())
                    .config()
                    .map(config -> config.resolve("session-control/" + NAME)));
    Optional<Members> file = path.flatMap(Members::read);
    if (named.isPresent() && file.isEmpty()) {
      throw Checks.badArgument("The configuration " + named.get() + " does not exist.");
    }
    Map<String, Purpose> purposes = new TreeMap<>();
    if (file.isPresent()) {
      file.get().allowOnly("version", "model", "purposes");
      file.get()
          .objects("purposes")
          .forEach((name, members) -> purposes.put(name, purpose(members)));
    }
    purposes.putAll(workplace.purposes());
    return new Configuration(
        purposes,
        file.map(members -> members.optionalText("model")).orElse(null),
        path.map(Path::toString).orElse("a " + NAME + " that SESSION_CONTROL_RUNS_CONFIG names"));
  }

  private static Purpose purpose(Members members) {
    members.allowOnly("command", "input");
    String command = members.text("command");
    if (!Purpose.isCommandName(command)) {
      throw members.wrong("command", "the name of an OpenCode command, with no slash before it");
    }
    return new Purpose(
        command,
        switch (members.text("input").strip().toLowerCase(Locale.ROOT)) {
          case "issue" -> RunInput.ISSUE;
          case "text" -> RunInput.TEXT;
          case "optional-text" -> RunInput.OPTIONAL_TEXT;
          default -> throw members.wrong("input", "issue, text or optional-text");
        });
  }
}
