package dev.sessioncontrol.supervisor.internal;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.HarnessId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Maps the harnesses that run in a terminal to their programs, and recognises their processes. */
final class Agents {
  private static final Map<String, HarnessId> BY_PROGRAM =
      Map.of(
          "claude", HarnessId.CLAUDE_CODE,
          "codex", HarnessId.CODEX,
          "opencode", HarnessId.OPENCODE,
          "gemini", HarnessId.GEMINI,
          "pi", HarnessId.PI,
          "goose", HarnessId.GOOSE,
          "grok", HarnessId.GROK,
          "hermes", HarnessId.HERMES,
          "openclaw", HarnessId.OPENCLAW,
          "supercode", HarnessId.SUPERCODE);
  private static final Pattern INTERPRETER =
      Pattern.compile("node|bun|sh|dash|bash|[Pp]ython[0-9.]*");
  // Claude Code's installer names the program after its version.
  private static final Pattern CLAUDE =
      Pattern.compile("(.*/)?(claude-code|claude/versions/[^/]+)");

  private Agents() {}

  static Optional<String> programOf(HarnessId harness) {
    return BY_PROGRAM.keySet().stream()
        .filter(name -> harness.equals(BY_PROGRAM.get(name)))
        .findFirst();
  }

  static String known() {
    return BY_PROGRAM.values().stream().sorted().map(HarnessId::value).collect(joining(", "));
  }

  /** Tells a harness by its executable, or by the script that an interpreter runs. */
  static Optional<HarnessId> recognise(String executable, List<String> arguments) {
    if (!INTERPRETER.matcher(fileName(executable)).matches()) {
      return byPath(executable);
    }
    return arguments.stream()
        .filter(argument -> !argument.startsWith("--"))
        .findFirst()
        .filter(script -> !script.startsWith("-"))
        .flatMap(Agents::byPath);
  }

  private static Optional<HarnessId> byPath(String path) {
    return CLAUDE.matcher(path).matches()
        ? Optional.of(HarnessId.CLAUDE_CODE)
        : Optional.ofNullable(BY_PROGRAM.get(fileName(path).replaceFirst("\\.(exe|m?js)$", "")));
  }

  private static String fileName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
