package dev.sessioncontrol.support.internal.process;

import dev.sessioncontrol.internal.ProcessText;
import dev.sessioncontrol.internal.ShellWords;
import java.io.File;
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

  ProcessBuilder toProcessBuilder() {
    return toProcessBuilder(File.separatorChar == '\\');
  }

  ProcessBuilder toProcessBuilder(boolean windows) {
    String path = program.path().toString();
    ProcessBuilder builder =
        ProcessText.builder(
                withFirst(path, windows ? WindowsArguments.quote(path, arguments) : arguments),
                environment)
            .directory(folder.toFile());
    Map<String, String> variables = builder.environment();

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
