package dev.sessioncontrol.opencoderuns.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.opencoderuns.RunInput;

/** One of OpenCode's commands, and what it is given. */
public record Purpose(String command, RunInput input) {
  public Purpose {
    requireNonNull(input, "input");
    if (!isCommandName(command)) {
      throw Checks.badArgument(
          "command must be the name of an OpenCode command, with no slash before it, but is "
              + Text.quoted(command)
              + ".");
    }
  }

  static boolean isCommandName(String name) {
    return name.matches("[^\\s/-]\\S*") && !Text.hasControl(name);
  }
}
