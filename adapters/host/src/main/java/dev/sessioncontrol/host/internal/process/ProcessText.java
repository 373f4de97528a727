package dev.sessioncontrol.host.internal.process;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import java.nio.charset.Charset;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Hands text to a process whole, or refuses it as a bad argument. The JDK would put a "?" for each
 * character that its locale lacks.
 */
public final class ProcessText {
  private ProcessText() {}

  /** Returns a builder of these words, with this environment and no other variable. */
  static ProcessBuilder builder(List<String> words, Map<String, String> environment) {
    words.forEach(word -> check("An argument", word));
    ProcessBuilder builder = new ProcessBuilder(words);
    Map<String, String> variables = builder.environment();
    // A variable that is kept as it is keeps its bytes, which this JVM's locale may not spell.
    variables.entrySet().removeIf(own -> !own.getValue().equals(environment.get(own.getKey())));
    Set<String> kept = new HashSet<>(variables.keySet());
    environment.forEach(
        (name, value) -> {
          if (!kept.contains(name)) {
            set(variables, name, value);
          }
        });
    return builder;
  }

  /** Refuses text that would not survive as an argument, a variable or a working folder. */
  public static void check(String what, String text) {
    if (text.indexOf('\0') >= 0) {
      throw Checks.badArgument(what + " has a NUL character, which cannot be passed to a program.");
    }
    // Windows passes all text as UTF-16.
    if (!Platform.isWindows() && !localeSpells(text)) {
      throw Checks.badArgument(
          what
              + " has characters that this JVM cannot pass to a program. Start it in a UTF-8"
              + " locale.");
    }
  }

  private static void set(Map<String, String> variables, String name, String value) {
    String what = "The variable " + Text.quoted(name.split("=", 2)[0]);
    check(what, name + value);
    try {
      variables.put(name, value);
    } catch (IllegalArgumentException e) {
      // The JDK's message would quote what follows an equals sign, which may be a secret.
      throw Checks.badArgument(what + " has a name that cannot be passed to a program.");
    }
  }

  /** After Java 17, a process's text is encoded as file names are. */
  private static boolean localeSpells(String text) {
    try {
      return Runtime.version().feature() > 17
          ? Path.of(text).getNameCount() >= 0
          : Charset.defaultCharset().newEncoder().canEncode(text);
    } catch (InvalidPathException e) {
      return false;
    }
  }
}
