package dev.sessioncontrol.supervisor.internal;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.supervisor.internal.Processes.Running;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Maps the harnesses that run in a terminal to their programs, and recognises their processes. */
final class Agents {
  private static final Map<String, HarnessId> BY_PROGRAM =
      Map.ofEntries(
          entry("claude", HarnessId.CLAUDE_CODE),
          entry("codex", HarnessId.CODEX),
          entry("opencode", HarnessId.OPENCODE),
          entry("gemini", HarnessId.GEMINI),
          entry("pi", HarnessId.PI),
          entry("goose", HarnessId.GOOSE),
          entry("grok", HarnessId.GROK),
          entry("hermes", HarnessId.HERMES),
          entry("openclaw", HarnessId.OPENCLAW),
          entry("supercode", HarnessId.SUPERCODE),
          entry("copilot", HarnessId.COPILOT),
          entry("cline", HarnessId.CLINE),
          entry("kilo", HarnessId.KILO),
          entry("qwen", HarnessId.QWEN),
          entry("vibe", HarnessId.VIBE),
          entry("kimi", HarnessId.KIMI));

  /** What else an agent may run as, though it is never launched by that name. */
  private static final Map<String, HarnessId> BY_OTHER_NAME =
      Map.of("kilocode", HarnessId.KILO, "kimi-code", HarnessId.KIMI, "vibe-rs", HarnessId.VIBE);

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

  /**
   * Tells a harness by its executable, or by the script that an interpreter runs. Some scripts
   * replace their arguments with a name, and then that tells.
   */
  static Optional<HarnessId> recognise(Running process) {
    if (!INTERPRETER.matcher(fileName(process.executable())).matches()) {
      return byPath(process.executable());
    }
    return process.arguments().stream()
        .filter(argument -> !argument.startsWith("--"))
        .findFirst()
        .filter(script -> !script.startsWith("-"))
        .flatMap(Agents::byPath)
        .or(() -> byPath(process.name()));
  }

  private static Optional<HarnessId> byPath(String path) {
    String name = fileName(path).replaceFirst("\\.(exe|m?js)$", "");
    return CLAUDE.matcher(path).matches()
        ? Optional.of(HarnessId.CLAUDE_CODE)
        : Optional.ofNullable(BY_PROGRAM.getOrDefault(name, BY_OTHER_NAME.get(name)));
  }

  private static String fileName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
