package dev.sessioncontrol.testkit;

import java.util.List;

/** Texts that must not pass for the id or the surface of a conversation. */
final class WrongNames {
  private WrongNames() {}

  /** Returns texts that no harness allows. */
  static List<String> malformed(String name) {
    return List.of("", " ", name + "\0", name + "\n" + name, name.repeat(2000));
  }

  /** Returns texts that a careless door takes for an option, a pattern, a path or the name. */
  static List<String> close(String name, String title) {
    return List.of(
        "--help",
        "-h",
        "--",
        "--force",
        "1",
        "*",
        "%",
        ".",
        "..",
        "status",
        title,
        "../" + name,
        "./" + name,
        name + "/",
        name + "?x=1",
        name + "#x",
        name + ";x",
        name + " --force",
        name + ".jsonl",
        "' OR 1=1 --",
        "$(echo " + name + ")",
        name.substring(0, name.length() - 1));
  }
}
