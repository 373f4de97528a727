package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.internal.Checks;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The arguments of OpenCode's three commands. The password is never among them. */
final class Arguments {
  private static final Pattern NUMBER =
      Pattern.compile("(?i)-?(\\d+(\\.\\d*)?|\\.\\d+)(e[-+]?\\d+)?|0x\\p{XDigit}+");

  private Arguments() {}

  static List<String> serve(ServerAddress address) {
    return List.of(
        "serve", "--port", Integer.toString(address.port()), "--hostname", address.hostname());
  }

  static List<String> driver(
      String url, String id, String dir, String model, String command, String text) {
    List<String> words =
        new ArrayList<>(
            List.of(
                "run",
                "--attach",
                given("url", url),
                "-s",
                given("session id", id),
                "--dir",
                given("dir", dir),
                "--model",
                given("model", model),
                "--auto",
                "--command",
                given("command", command)));
    if (!text.isEmpty()) {
      words.add("--");
      // OpenCode crashes on a word that its parser takes for a number.
      words.add(NUMBER.matcher(text).matches() ? text + " " : text);
    }
    return words;
  }

  /** Returns the input that means to the driver what the text does as its argument. */
  static String asInput(String text) {
    return text.contains(" ") ? '"' + text + '"' : text;
  }

  static List<String> attach(String url, String id, String dir) {
    return List.of(
        "attach", given("url", url), "--dir", given("dir", dir), "-s", given("session id", id));
  }

  private static String given(String name, String value) {
    Checks.require(!value.isBlank(), "The " + name + " must not be empty.");
    return value;
  }
}
