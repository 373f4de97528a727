package dev.sessioncontrol.support.internal.process;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.ShellWords;
import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A program with its arguments, its whole environment and its working folder. */
public record Command(
    Program program, List<String> arguments, Map<String, String> environment, Path folder) {
  /** Returns the command as a user would type it. */
  public String line() {
    return ShellWords.join(withFirst(program.word(), arguments));
  }

  /** Refuses text of which the locale would turn a part into "?". Windows passes all as UTF-16. */
  public static void checkSurvivesAsArgument(String what, String text) {
    if (File.separatorChar != '\\' && !localeSpells(text)) {
      throw Checks.badArgument(
          what
              + " has characters that this JVM cannot pass to a program. Start it in a UTF-8"
              + " locale.");
    }
  }

  ProcessBuilder toProcessBuilder() {
    arguments.forEach(argument -> checkSurvivesAsArgument("An argument", argument));
    return toProcessBuilder(File.separatorChar == '\\');
  }

  ProcessBuilder toProcessBuilder(boolean windows) {
    String path = program.path().toString();
    ProcessBuilder builder =
        new ProcessBuilder(
                withFirst(path, windows ? WindowsArguments.quote(path, arguments) : arguments))
            .directory(folder.toFile());
    Map<String, String> variables = builder.environment();
    // A variable that is kept as it is keeps its bytes, which this JVM's locale may not spell.
    variables
        .entrySet()
        .removeIf(inherited -> !inherited.getValue().equals(environment.get(inherited.getKey())));
    environment.forEach(variables::putIfAbsent);
    // A launcher that starts with "env node" usually has its node beside it.
    variables.merge(
        windows ? windowsNameOfPath() : "PATH",
        String.valueOf(program.path().getParent()),
        (list, own) -> list.isEmpty() ? own : list + (windows ? ';' : ':') + own);
    if (windows) {
      // Or else the "node" that a .cmd shim calls would be looked for in the working folder first.
      variables.put("NoDefaultCurrentDirectoryInExePath", "1");
    }
    return builder;
  }

  /** After Java 17, arguments are encoded as file names are. */
  private static boolean localeSpells(String text) {
    try {
      return Runtime.version().feature() > 17
          ? Path.of(text).getNameCount() >= 0
          : Charset.defaultCharset().newEncoder().canEncode(text);
    } catch (InvalidPathException e) {
      return false;
    }
  }

  /** It is usually "Path", and a second spelling beside it would hide it from the child. */
  private String windowsNameOfPath() {
    return environment.keySet().stream().filter("PATH"::equalsIgnoreCase).findAny().orElse("PATH");
  }

  private static List<String> withFirst(String word, List<String> others) {
    return Stream.concat(Stream.of(word), others.stream()).toList();
  }

  /** Leaves out the environment, which holds secrets. */
  @Override
  public String toString() {
    return line();
  }
}
