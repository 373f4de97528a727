package dev.sessioncontrol.supervisor.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The keys that can be pressed in a pane, and the rule that keeps text from acting as one. */
public final class Keys {
  private static final List<String> NAMES =
      List.of(
          "Up",
          "Down",
          "Left",
          "Right",
          "Home",
          "End",
          "PageUp",
          "PageDown",
          "Enter",
          "Newline",
          "Escape",
          "Tab",
          "Shift-Tab",
          "Space",
          "Backspace",
          "Delete");
  private static final Map<String, String> OTHERWISE_IN_TMUX =
      Map.of("Newline", "C-j", "Shift-Tab", "BTab", "Backspace", "BSpace", "Delete", "DC");
  private static final String CTRL = "Ctrl-";
  private static final Pattern WITH_CTRL = Pattern.compile("(?i)ctrl[-+][a-z]");
  private static final Pattern CHARACTER = Pattern.compile("\\p{Graph}");
  private static final int LONGEST_TEXT = 65_536;

  private Keys() {}

  /** Returns the usual spelling of a key's name, or refuses one that is not known. */
  public static String checkedName(String name) {
    if (CHARACTER.matcher(name).matches()) {
      return name;
    }
    if (WITH_CTRL.matcher(name).matches()) {
      return CTRL + name.substring(CTRL.length()).toUpperCase(Locale.ROOT);
    }
    return NAMES.stream()
        .filter(name::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                Checks.badArgument(
                    Text.quoted(name)
                        + " is not a key. Use "
                        + String.join(", ", NAMES)
                        + ", Ctrl-A to Ctrl-Z, or one ASCII character."));
  }

  /** Returns text that can be pasted, or refuses it under the name of its argument. */
  public static String checkedText(String argument, String text) {
    Checks.require(!text.isEmpty(), argument + " is empty.");
    if (text.length() > LONGEST_TEXT || Text.hasControl(text)) {
      throw Checks.badArgument(
          argument
              + " must be one line of at most "
              + LONGEST_TEXT
              + " characters, with no tab or other control character, since those would act as"
              + " keys. Send a key by its name, such as Newline.");
    }
    Checks.require(
        UTF_8.newEncoder().canEncode(text),
        argument + " has half a surrogate pair, which UTF-8 cannot hold.");
    return text;
  }

  /** Returns the arguments of {@code send-keys} for a checked name. None needs to be quoted. */
  static String inTmux(String name) {
    if (name.length() == 1) {
      return "-H " + Integer.toHexString(name.charAt(0));
    }
    return name.startsWith(CTRL)
        ? "C-" + name.substring(CTRL.length()).toLowerCase(Locale.ROOT)
        : OTHERWISE_IN_TMUX.getOrDefault(name, name);
  }
}
